"""Where a campaign's shortened links lead: from the user's own table and, on request, from the network."""

from collections.abc import Iterable
from pathlib import Path

from io_pipeline.errors import UserError
from io_pipeline.ingest.domains import is_shortener
from io_pipeline.ingest.redirect_cache import RedirectCache
from io_pipeline.lake.database import Database
from io_pipeline.lake.user_tables import read_user_table
from io_pipeline.settings import LinkSettings

_SHORT_WORDS = ("short", "original", "from", "source", "tco")
_EXPANDED_WORDS = ("expand", "long", "resolved", "target", "unwound", "final", "destination")


def _links_in_posts(database: Database) -> list[tuple[str, str, str]]:
    """Each link as written, its host and its canonical URL."""
    database.table("features/links")
    return database.run("features/canonical_links").fetchall()


def _canonical(database: Database, links: Iterable[str]) -> dict[str, str]:
    import pyarrow as pa

    with database.session() as session:
        session.register("links", pa.table({"link": pa.array(sorted(set(links)), pa.string())}))
        return {link: url for link, _, url in session.run("features/canonical_links").fetchall()}


def _read_table(database: Database, path: Path) -> dict[str, str]:
    rows = [row for row in read_user_table(path) if sum(map(bool, row)) > 1]
    urls = _canonical(database, (cell for row in rows for cell in row))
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


def fetch_expansions(database: Database, table: Path | None, cache: RedirectCache, settings: LinkSettings) -> None:
    """Ask the shorteners about the links in `posts` that nothing else explains."""
    from io_pipeline.ingest.redirects import follow_all

    known = cache.read() | (_read_table(database, table) if table else {})
    links = {
        url: link
        for link, host, url in sorted(_links_in_posts(database))
        if is_shortener(host, settings.shorteners) and url not in known
    }
    cache.add(follow_all(links, settings))


def known_expansions(database: Database, table: Path | None, cache: RedirectCache) -> dict[str, str]:
    """For the links in `posts`. Those that were expanded once stay expanded, even when `links.expand` is off."""
    fetched = {url: link for url, link in cache.read().items() if link}
    canonical = _canonical(database, fetched.values())
    known = {url: canonical[link] for url, link in fetched.items() if link in canonical}
    known |= _read_table(database, table) if table else {}
    used = {url for _, _, url in _links_in_posts(database)} & known.keys()
    return {url: _end_of_chain(url, known) for url in sorted(used)}


def _end_of_chain(url: str, known: dict[str, str]) -> str:
    """A table may lead from t.co to bit.ly in one row, and on from bit.ly in another."""
    seen = {url}
    while url in known and known[url] not in seen:
        url = known[url]
        seen.add(url)
    return url
