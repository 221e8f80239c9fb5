"""Small random dumps, and every table that must equal a build from scratch."""

from io_pipeline.lake.campaigns import read_campaigns
from io_pipeline_tests.workspace import Workspace

VIEWS = ("posts", "url_shares", "rejected_rows", "accounts", "co_url_histograms", "censored_edges")
LIGHT_ACCOUNTS = (
    "accounts: {folds: 2, ablations: false, models: decision_tree, trees: 3, seeds: 0}\ntracking: {log_models: false}\n"
)
MONTH_ENDS = (1548979200, 1551398400)


def random_posts(rng, size=25, first_account=0):
    """Few ids, accounts and times, so that files repeat each other's posts."""
    posts = []
    for number in rng.sample(range(3 * size), size):
        when = "never" if number == 0 else MONTH_ENDS[number % 2] + (number * 37 % 600 - 300)
        posts.append(
            {
                "post_id": number,
                "account_id": f"u{first_account + rng.randrange(5)}",
                "posted_at": when,
                "urls": f"a.example/{rng.randrange(3)}",
            }
        )
    return posts


def tables_of(space):
    return {view: space.rows(f"select * from {view} order by all") for view in VIEWS}


def results_of(space):
    results = {view: space.rows(f"select * from {view} order by all") for view in ("account_scores", "account_ties")}
    return results | {"metrics": space.rows("select * exclude (run_id) from metrics order by all")}


def twin_of(space, name):
    """An empty home with the same campaigns and settings."""
    fresh = Workspace(space.folder, name).register(read_campaigns(space.home).values())
    fresh.home.settings_file.write_bytes(space.home.settings_file.read_bytes())
    return fresh


def from_scratch(space, name):
    return tables_of(twin_of(space, name).build(with_pairs=True))
