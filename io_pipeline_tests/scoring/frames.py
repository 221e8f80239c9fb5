"""From rows of a plain table to the detector's verdict, through the traces' SQL but without a lake."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from io_pipeline.lake.cells import Cell
from io_pipeline.lake.database import Database
from io_pipeline.pipeline.tables.traces import load_collection, write_traces
from io_pipeline.scoring.coordination import judge
from io_pipeline.settings import parse_settings

_POSTS = """
insert into posts_cells by name
select
    * replace (make_timestamp(posted_at * 1000000) as posted_at, make_timestamp(account_created_at * 1000000) as account_created_at),
    'twitter' as platform, row_number() over () as post_key, reposted_post_id is not null as is_repost,
    hashtags_in(text) as hashtags, mentions_in(text) as mentions, links_in(text) as urls
from (select * from given union all by name select null::varchar as reposted_post_id, null::bigint as account_created_at where false);
create temp view posts as from posts_cells;
create temp view url_shares as
select post_key, url, split_part(url, '/', 3) as domain, false as is_shortened from (select post_key, unnest(urls) as url from posts)
"""


def collection_of(*people):
    settings = parse_settings({})
    with TemporaryDirectory() as folder, Database.open("2GB", Path(folder)) as database:
        database.register("given", pd.concat(people, ignore_index=True).astype({"posted_at": "int64"}).convert_dtypes())
        database.connection.execute(_POSTS)
        cell = Cell(None, Path(folder))
        write_traces(database, settings, cell.path)
        return load_collection(cell)


def judged(*people):
    """By account id, with the `kind` that its id begins with."""
    collection = collection_of(*people)
    ids = collection.accounts["account_id"]
    return judge(collection, 0.01).accounts.assign(kind=ids.str.split("-").str[0]).set_axis(ids)
