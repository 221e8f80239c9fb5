-- One row per record, with every value as text, whatever type its file gave it. Lists of text stay lists.
select
    columns(lambda name: name = 'line' or list_contains(getvariable('list_columns'), name)),
    columns(lambda name: name != 'line' and not list_contains(getvariable('list_columns'), name))::varchar
from typed_records
