"""From loaded shares to stored pair counts, against coordination-network-toolkit and a DuckDB self-join."""

import contextlib
import io
import sqlite3

import duckdb
import numpy as np
import pandas as pd
from coordination_network_toolkit import compute_networks, preprocess

from benchmarks.timing import compare, lake_of, timed
from io_pipeline.lake.views import open_views
from io_pipeline.parallel import core_count
from io_pipeline_tests.inputs import cells_of

_SELF_JOIN = """copy (
    select strftime(b.posted_at, '%Y-%m') as month, a.account_id as lead_account, b.account_id as lag_account,
        greatest(1, ceil(date_diff('second', a.posted_at, b.posted_at) / 60))::int as tau, count(*) as n
    from read_parquet($files) a join read_parquet($files) b
        on a.url = b.url and b.posted_at between a.posted_at and a.posted_at + interval 6000 seconds
    where a.account_id != b.account_id and (a.posted_at < b.posted_at or a.account_id < b.account_id)
    group by all
) to $target"""
# The toolkit keeps no gaps and weighs a pair by its posts, so what can be compared is which accounts are linked.
_OUR_LINKS = """select count(*), sum(a * b % 1000003) from (
    select distinct least(lead_account, lag_account)::bigint a, greatest(lead_account, lag_account)::bigint b
    from co_url_histograms)"""
_THEIR_LINKS = "select count(*), sum(user_1 * user_2 % 1000003) from co_link_network where user_1 < user_2"


def bursty_shares(size, seed):
    """Links of very unequal popularity, each shared over about two hours, by accounts of unequal activity."""
    random = np.random.default_rng(seed)
    links, accounts = size // 15, size // 60
    popularity, activity = random.lognormal(0, 1.3, links), random.lognormal(0, 1, accounts)
    link = random.choice(links, size, p=popularity / popularity.sum())
    seconds = 1546300800 + random.integers(0, 89 * 86400, links)[link] + random.exponential(5000, size).astype(int)
    account = 10**8 + random.choice(accounts, size, p=activity / activity.sum())
    columns = {"message_id": range(size), "user_id": account, "username": account, "repost_id": "", "reply_id": ""}
    urls = [f"https://site{number % 500}.example/story/{number}" for number in link]
    return pd.DataFrame({**columns, "message": "", "timestamp": seconds, "urls": urls}).sort_values("timestamp")


def measure(folder, size, seed):
    csv = folder / f"{size}.csv"
    bursty_shares(size, seed).to_csv(csv, index=False)
    lake = lake_of(folder / f"home{size}", {"c": {"paths": str(csv)}})
    shares = cells_of(lake, "url_shares")

    def ours():
        lake.cell("co_url_histograms").delete()
        cells_of(lake, "co_url_histograms")

    target = str(folder / "joined.parquet")
    files = {"files": [str(cell.path) for cell in shares], "target": target}
    seconds, others = (timed(ours, 3)[0], {"DuckDB_self_join": timed(lambda: duckdb.execute(_SELF_JOIN, files), 2)[0]})
    digest = "select sum(n), sum(hash(month, lead_account, lag_account, tau, n)) from "
    with open_views(lake) as database:
        pairs, content = database.connection.execute(digest + "co_url_histograms").fetchone()
        assert (pairs, content) == database.connection.execute(digest + "read_parquet(?)", [target]).fetchone()
        linked = database.connection.execute(_OUR_LINKS).fetchone()
    with contextlib.redirect_stdout(io.StringIO()):
        store = str(folder / f"toolkit{size}.db")
        preprocess.preprocess_csv_files(store, [str(csv)])
        others["toolkit"] = timed(lambda: compute_networks.compute_co_link_network(store, 6000, core_count(), 1))[0]
    with contextlib.closing(sqlite3.connect(store)) as theirs:
        assert linked == theirs.execute(_THEIR_LINKS).fetchone()
    compare(f"{size:,} shares, {pairs:,} pairs", seconds, **others)


def main(folder, seed):
    for size in (300_000, 1_000_000):
        measure(folder, size, seed)
