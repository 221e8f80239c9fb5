-- One row: a date that can only be day-first and one that can only be month-first, where they exist.
select
    min(posted_at) filter (date_part_number(posted_at, 1) between 13 and 31 and date_part_number(posted_at, 2) <= 12)
        as day_first,
    min(posted_at) filter (date_part_number(posted_at, 2) between 13 and 31 and date_part_number(posted_at, 1) <= 12)
        as month_first
from source_rows
where has_two_orders(posted_at)
