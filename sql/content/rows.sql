-- One row per post and URL that the study uses, with the campaign that its account belongs to.
select
    post_features.* exclude (campaign, account_created_at),
    coalesce(shared_accounts.campaign, memberships.campaign) as campaign,
    date_diff('day', coalesce(post_features.account_created_at, memberships.account_created_at), posted_at)::float
        as days_since_creation,
    (year(coalesce(post_features.account_created_at, memberships.account_created_at)) < 2013)::float
        as created_before_2013,
    (days_since_creation < 90)::float as younger_than_90_days
from post_features
inner join memberships using (platform, account_id)
left join shared_accounts using (platform, account_id)
where platform != 'reddit' or list_contains($reddit_kinds, kind) or kind not in ('comment', 'submission')
order by post_key, posted_at, url
