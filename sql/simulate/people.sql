-- One row per simulated account, with its profile.
select
    account,
    campaign,
    platform,
    format,
    kind,
    is_camouflaged,
    client,
    second_client,
    followers as follower_count,
    following as following_count,
    'sim_' || number as account_name,
    if(platform = 'reddit', 'sim_' || number, number::varchar) as account_id,
    'A simulated account.' || repeat(' Views are my own.', (number % 3)::integer) as account_description,
    make_timestamp((getvariable('first_second') - age_days * 86400) * 1000000::bigint) as account_created_at
from habits
