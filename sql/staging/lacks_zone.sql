-- One row: whether some time was taken for UTC only because nothing names its zone.
select coalesce(bool_or(zone is null and names_no_zone(posted_at)), false) as lacks_zone from judged_rows
where outcome = 'post'
