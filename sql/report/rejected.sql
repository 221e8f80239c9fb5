-- One row per file and kind of fault.
select
    campaign,
    parse_filename(file) as file_name,
    split_part(reason, ':', 1) as cause,
    count(*) as row_count,
    min(line) as first_line
from rejected_rows
group by campaign, file, cause
order by row_count desc, campaign asc, file asc, cause asc
limit 50
