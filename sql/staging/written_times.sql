-- One row per source record with all our columns, and its time apart from what names its zone.
with complete as (
    select * from source_columns
    union all by name
    select * from source_rows
),

joined as (select * replace (with_time_of_day(posted_at, time_of_day) as posted_at) from complete),

named as (select *, zone_name_in(posted_at) as zone_name from joined)

select
    *,
    if(zone_name is null, posted_at, without_zone_name(posted_at)) as local_text,
    case
        when optional_id(utc_offset) is null then null
        when zone_name is not null or names_no_zone(posted_at) then tidy(utc_offset)
    end as zone_column
from named
