-- One row: a date that can only be day-first, one that can only be month-first, and the names of zones.
with dates as (
    select
        posted_at,
        coalesce(zone_name, zone_column) as zone_name,
        if(has_two_orders(posted_at), date_part_number(posted_at, 1), null) as first_part,
        if(has_two_orders(posted_at), date_part_number(posted_at, 2), null) as second_part
    from written_times
)

select
    min(posted_at) filter (first_part between 13 and 31 and second_part <= 12) as day_first,
    min(posted_at) filter (second_part between 13 and 31 and first_part <= 12) as month_first,
    list(distinct zone_name) filter (zone_name is not null) as zone_names
from dates
