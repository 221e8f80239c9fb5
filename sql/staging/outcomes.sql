-- One row: how many records had each outcome, and the signs that the whole file needs a decision.
select
    count(*) filter (outcome = 'filtered') as filtered,
    count(*) filter (outcome = 'non_post') as notices,
    count(*) filter (outcome = 'profile') as profiles,
    count(*) filter (outcome = 'post') as posts,
    list({ 'line': line, 'reason': reason }) filter (outcome = 'rejected') as rejected,
    min(posted_at) filter (outcome = 'rejected' and stated_time is null and has_two_orders(posted_at))
        as unordered_date,
    min(account_id) filter (is_rounded_id(account_id)) as rounded_account_id
from judged_rows
