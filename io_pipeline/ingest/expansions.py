"""Where a campaign's shortened links lead: from the user's own table and, on request, from the network."""

from collections.abc import Iterable
from pathlib import Path

from io_pipeline.errors import UserError
from io_pipeline.ingest.domains import is_shortener
from io_pipeline.ingest.redirect_cache import RedirectCache
from io_pipeline.lake.cells import Cell, Facts
from io_pipeline.lake.files import fingerprint
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.user_tables import read_user_table

_SHORT_WORDS = ("short", "original", "from", "source", "tco")
_EXPANDED_WORDS = ("expand", "long", "resolved", "target", "unwound", "final", "destination")


def expansions_cell(lake: Lake, campaign: str) -> Cell:
    return lake.cell("link_expansions", campaign=campaign)


def _table_path(lake: Lake) -> Path | None:
    name = lake.settings.links.expansions_file
    if not name:
        return None
    path = lake.home.root / Path(name).expanduser()
    if not path.is_file():
        raise UserError(f"links.expansions_file names {path}, which is not a file.")
    return path


def _inputs(lake: Lake, campaign: str) -> str:
    """Links that were expanded once stay expanded, so the cache counts even when `links.expand` is off."""

    table, cached = _table_path(lake), RedirectCache(lake.home).size()
    if not (table or cached):
        return ""
    posts = [lake.cell("posts", campaign=campaign, month=month).facts for month in lake.months(campaign)]
    stamp = table and [table.stat().st_size, table.stat().st_mtime_ns, table.name]
    return fingerprint(posts, stamp, cached, lake.settings.links.shorteners)


def are_expansions_current(lake: Lake, campaign: str) -> bool:
    return expansions_cell(lake, campaign).facts.get("fingerprint", "") == _inputs(lake, campaign)


def _campaign_links(lake: Lake, campaign: str) -> list[tuple[str, str, str]]:
    """Each link as written, its host and its canonical URL."""
    if not lake.months(campaign):
        return []
    with lake.connect() as database:
        database.attach("posts", lake.files("posts", [campaign]))
        database.table("features/links")
        return database.run("features/canonical_links").fetchall()


def _canonical(lake: Lake, links: Iterable[str]) -> dict[str, str]:
    import pyarrow as pa

    with lake.connect() as database:
        database.register("links", pa.table({"link": pa.array(sorted(set(links)), pa.string())}))
        return {link: url for link, _, url in database.run("features/canonical_links").fetchall()}


def _read_table(lake: Lake, path: Path) -> dict[str, str]:
    rows = [row for row in read_user_table(path) if sum(map(bool, row)) > 1]
    urls = _canonical(lake, (cell for row in rows for cell in row))
    short, expanded = 0, 1
    if rows and not any(cell in urls for cell in rows[0]):
        header = [cell.lower() for cell in rows.pop(0)]
        expanded = next((i for i, name in enumerate(header) if any(w in name for w in _EXPANDED_WORDS)), 1)
        others = [i for i, name in enumerate(header) if i != expanded]
        named = [i for words in (_SHORT_WORDS, ("url", "link")) for i in others if any(w in header[i] for w in words)]
        short = (named or others)[0]
    table: dict[str, str] = {}
    for row in rows:
        source, target = (urls.get(row[place]) if row[place:] else None for place in (short, expanded))
        if source and target and table.setdefault(source, target) != target:
            raise UserError(f"{path} expands {source} to both {table[source]} and {target}. Keep one.")
    if not table:
        raise UserError(f"{path} has no row with two links. It needs the columns short_url and expanded_url.")
    return table


def fetch_expansions(lake: Lake, campaign: str) -> None:
    """If `links.expand` allows it, ask the shorteners about the links that nothing else explains."""
    if not lake.settings.links.expand:
        return
    from io_pipeline.ingest.redirects import follow_all

    path, settings = _table_path(lake), lake.settings.links
    known = _read_table(lake, path) if path else {}
    links = {
        url: link
        for link, host, url in sorted(_campaign_links(lake, campaign))
        if is_shortener(host, settings.shorteners) and url not in known
    }
    cache = RedirectCache(lake.home)
    cached = cache.read()
    cache.add(follow_all({url: link for url, link in links.items() if url not in cached}, settings))


def refresh_expansions(lake: Lake, campaign: str) -> Facts:
    cell, inputs = expansions_cell(lake, campaign), _inputs(lake, campaign)
    if not inputs:
        cell.delete()
        return {"rows": 0}

    def build(target: Path) -> Facts:
        import pyarrow as pa
        import pyarrow.parquet as pq

        fetched = {url: link for url, link in RedirectCache(lake.home).read().items() if link}
        canonical = _canonical(lake, fetched.values())
        known = {url: canonical[link] for url, link in fetched.items() if link in canonical}
        known |= _read_table(lake, path) if (path := _table_path(lake)) else {}
        used = sorted({url for _, _, url in _campaign_links(lake, campaign)} & known.keys())
        targets = [_end_of_chain(url, known) for url in used]
        schema = pa.schema({"short_url": pa.string(), "expanded_url": pa.string()})
        pq.write_table(pa.table([used, targets], schema=schema), target)
        return {"rows": len(used), "content": fingerprint(used, targets) if used else None}

    return cell.refresh(inputs, build)


def _end_of_chain(url: str, known: dict[str, str]) -> str:
    """A table may lead from t.co to bit.ly in one row, and on from bit.ly in another."""
    seen = {url}
    while url in known and known[url] not in seen:
        url = known[url]
        seen.add(url)
    return url
