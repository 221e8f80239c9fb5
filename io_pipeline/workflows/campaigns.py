"""A campaign's way into the lake and out of it."""

from shutil import rmtree

from io_pipeline.coordination.edges import refresh_edges
from io_pipeline.coordination.histograms import refresh_histograms
from io_pipeline.ingest.expansions import are_expansions_current, fetch_expansions, refresh_expansions
from io_pipeline.ingest.manifest import Manifest
from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.lake import Lake


def is_read(lake: Lake, name: str) -> bool:
    """Whether the campaign's posts and link expansions are what its files would give now."""
    return Manifest(lake, lake.campaign(name)).is_current() and are_expansions_current(lake, name)


def read_dumps(lake: Lake, name: str) -> Manifest:
    from io_pipeline.ingest.posts import refresh_posts

    return refresh_posts(lake, name)


def expand_links(lake: Lake, name: str) -> Facts:
    read_dumps(lake, name)
    fetch_expansions(lake, name)
    return refresh_expansions(lake, name)


def bring_in(lake: Lake, names: list[str]) -> None:
    """Read whatever has changed. The network is left to the link_expansions asset."""
    for name in names:
        if not is_read(lake, name):
            read_dumps(lake, name)
            refresh_expansions(lake, name)


def has_cells(lake: Lake, name: str) -> bool:
    return any(folder.name == f"campaign={name}" for folder in lake.home.lake.glob("*/campaign=*"))


def delete_cells(lake: Lake, name: str) -> None:
    """Delete what was built from a campaign that is no longer registered, and recount the pairs of the others."""
    with lake.home.lock("dump_files", name):
        # The manifest goes first: it vouches for the rest.
        lake.cell("dump_files", campaign=name).delete()
        for folder in lake.home.lake.glob(f"*/campaign={name}"):
            rmtree(folder)
    for folder in lake.home.lake.glob("graphs/*"):
        if name in Cell(lake.home, folder).facts.get("campaigns", [name]):
            rmtree(folder)
    # These mix campaigns, and are rebuilt when next needed.
    for table in ("scoped_histograms", "shared_objects", "account_features", "content_months", "audits"):
        lake.cell(table).delete()
    refresh_histograms(lake, lake.keys("co_url_histograms", "month"))
    if lake.cell("censored_edges").path.exists():
        refresh_edges(lake)
