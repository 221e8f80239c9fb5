-- One row per event: its month, or null if its date cannot be read.
with orders as (
    select
        bool_or(has_two_orders(raw) and date_part_number(raw, 1) > 12) as is_day_first,
        bool_or(has_two_orders(raw) and date_part_number(raw, 2) > 12) as is_month_first
    from event_dates
)

select
    raw,
    strftime(
        parse_time(
            if(regexp_full_match(raw, '\d{4}-\d\d'), raw || '-01', raw),
            case when is_day_first != is_month_first then if(is_day_first, 'day-first', 'month-first') end
        ),
        '%Y-%m'
    ) as month
from event_dates
cross join orders
order by place
