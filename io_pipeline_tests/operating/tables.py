"""Small random dumps, and every table that must equal a build from scratch."""

from io_pipeline.lake.campaigns import read_campaigns
from io_pipeline_tests.workspace import Workspace

VIEWS = ("posts", "url_shares", "rejected_rows", "accounts", "co_url_histograms", "censored_edges")
MONTH_ENDS = (1548979200, 1551398400)


def random_posts(rng, size=25):
    """Few ids, accounts and times, so that files repeat each other's posts."""
    posts = []
    for number in rng.sample(range(3 * size), size):
        when = "never" if number == 0 else MONTH_ENDS[number % 2] + (number * 37 % 600 - 300)
        posts.append(
            {
                "post_id": number,
                "account_id": f"u{rng.randrange(5)}",
                "posted_at": when,
                "urls": f"a.example/{rng.randrange(3)}",
            }
        )
    return posts


def tables_of(space):
    return {view: space.rows(f"select * from {view} order by all") for view in VIEWS}


def from_scratch(space, name):
    fresh = Workspace(space.folder, name).register(read_campaigns(space.home).values())
    fresh.home.settings_file.write_bytes(space.home.settings_file.read_bytes())
    return tables_of(fresh.build(with_pairs=True))
