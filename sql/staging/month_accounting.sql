-- One row per source file: its rows in the month, how many repeat another, and a digest of their content.
with held as (
    select
        source,
        count(*) as row_count,
        sum(row_hash) as digest
    from month_rows
    group by all
),

repeats as (
    select unnest(sources) as source, 1 as copies from merged_repeats
    union all
    select source, -1 as copies from merged_repeats
)

select
    source,
    row_count,
    digest,
    (
        select coalesce(sum(repeats.copies), 0) from repeats
        where repeats.source = held.source
    ) as duplicates
from held
