-- One row per account of a users file.
select
    *,
    'profile' as record_type
from records
