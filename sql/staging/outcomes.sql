-- One row per file: how many records had each outcome, and the signs that the whole file needs a decision.
select
    file_of(line) as file,
    count(*) filter (outcome = 'filtered') as filtered,
    count(*) filter (outcome = 'non_post') as notices,
    count(*) filter (outcome = 'profile') as profiles,
    count(*) filter (outcome = 'post') as posts,
    count(*) filter (first_post_id != post_id) as edits,
    list({ 'line': line, 'reason': reason }) filter (outcome = 'rejected') as rejected,
    min(posted_at) filter (outcome = 'rejected' and local_time is null and has_two_orders(posted_at))
        as unordered_date,
    list(distinct zone) filter (outcome = 'rejected' and local_time is not null and stated_time is null)
        as unknown_zones,
    min(account_id) filter (is_rounded_id(account_id)) as rounded_account_id
from judged_rows
group by all
