"""What each cluster did: the facts that a brief is written from."""

from pathlib import Path

from io_pipeline.lake.cells import Facts, write_frame
from io_pipeline.lake.views import CLUSTER_VIEWS
from io_pipeline.pipeline.declaration import BY_COLLECTION, table
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.dumps import posts
from io_pipeline.pipeline.tables.shares import url_shares
from io_pipeline.pipeline.tables.ties import account_ties
from io_pipeline.pipeline.tables.together import collections, open_posts
from io_pipeline.pipeline.tables.traces import account_traces, paired_shares
from io_pipeline.scoring.traces import TRACES

# With fewer accounts outside a cluster, there is nothing to compare it with.
MIN_OTHERS = 20


@table(
    BY_COLLECTION,
    "scores",
    inputs=[account_ties, account_traces, paired_shares, posts, url_shares],
    campaigns=collections,
)
def cluster_facts(inputs: Inputs, target: Path) -> Facts:
    """One row per account in a cluster. Beside it: why each cluster is grouped, what it pushed, whom it addressed, and when."""
    import pandas as pd

    traces = inputs.cell(account_traces)
    ties = inputs.cell(account_ties)
    clusters = ties.read("accounts")["cluster"] if traces.facts["accounts"] else pd.Series(name="cluster", dtype=int)
    members = clusters.dropna().reset_index(name="cluster").rename(columns={"index": "node"})
    if members.empty:
        return write_frame(members, target)
    with open_posts(inputs, inputs.names) as database:
        database.bind(trace_names=[trace.name for trace in TRACES], min_others=MIN_OTHERS)
        database.register("members", members)
        database.attach("traces", [traces.path])
        database.attach("traced_posts", [traces.path.with_stem("posts")])
        database.attach("nodes", [traces.path.with_stem("accounts")])
        database.attach("grounds", [ties.path.with_stem("grounds")])
        database.attach("paired_shares", inputs.files(paired_shares))
        for step in ("clusters/people", "clusters/member_posts", "clusters/member_shares"):
            database.table(step)
        database.view("clusters/uses")
        for view in CLUSTER_VIEWS:
            path = target.with_stem(view)
            database.write(f"clusters/{view}", path)
            database.attach(view, [path])
    return write_frame(members, target)
