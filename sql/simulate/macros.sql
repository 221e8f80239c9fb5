-- Twitter's spellings of ids and times.

create macro snowflake(second, noise) as (((second * 1000 - 1288834974657) << 22) + noise % 4000000000)::varchar;

create macro twitter_time(moment) as strftime(moment, '%a %b %d %H:%M:%S +0000 %Y');

create macro python_list(items) as '['
|| array_to_string(list_transform(items, lambda item: '''' || item || ''''), ', ')
|| ']';
