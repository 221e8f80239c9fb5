"""Where a campaign's shortened links lead: from the user's own table and, on request, from the network."""

from collections.abc import Iterable
from pathlib import Path

from io_pipeline.errors import UserError
from io_pipeline.ingest.dead_ends import probes, without_dead_ends
from io_pipeline.ingest.domains import is_shortener
from io_pipeline.ingest.links import CanonicalLink, canonical_links, read_links
from io_pipeline.ingest.redirect_cache import RedirectCache
from io_pipeline.lake.database import Database
from io_pipeline.lake.user_tables import read_user_table
from io_pipeline.settings import LinkSettings

_SHORT_WORDS = ("short", "original", "from", "source", "tco")
_EXPANDED_WORDS = ("expand", "long", "resolved", "target", "unwound", "final", "destination")


def _links_in_posts(database: Database) -> list[CanonicalLink]:
    database.table("features/links")
    return read_links(database)


def _canonical(database: Database, links: Iterable[str]) -> dict[str, str]:
    return {link.written: link.url for link in canonical_links(database, links)}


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
    from io_pipeline.ingest.redirects import Follower

    follower = Follower(settings)
    settled = {*cache.dead_links(), *_answers(database, cache), *(_read_table(database, table) if table else {})}

    def unsettled(links: list[CanonicalLink]) -> dict[str, str]:
        short = [link for link in sorted(links) if is_shortener(link.host or "", settings.shorteners)]
        return {link.url: link.unwrapped for link in short if link.url not in settled}

    asked: dict[str, str] = {}
    links = unsettled(_links_in_posts(database))
    while links:
        cache.add(follower.follow_all(links))
        asked |= links
        settled |= links.keys()
        targets = cache.targets()
        # A redirector may have wrapped a further short link.
        links = unsettled(canonical_links(database, [targets[url] for url in links if url in targets]))
    cache.add(follower.follow_all(probes(asked, _answers(database, cache))))


def _answers(database: Database, cache: RedirectCache) -> dict[str, str]:
    """The canonical URL behind each short link, where the shortener's answer can be believed."""
    targets = cache.targets()
    canonical = _canonical(database, targets.values())
    return without_dead_ends({url: canonical[link] for url, link in targets.items() if link in canonical})


def known_expansions(database: Database, table: Path | None, cache: RedirectCache) -> dict[str, str]:
    """For the links in `posts`. Those that were expanded once stay expanded, even when `links.expand` is off."""
    known = _answers(database, cache) | (_read_table(database, table) if table else {})
    used = {link.url for link in _links_in_posts(database)} & known.keys()
    return {url: _end_of_chain(url, known) for url in sorted(used)}


def _end_of_chain(url: str, known: dict[str, str]) -> str:
    """A table may lead from t.co to bit.ly in one row, and on from bit.ly in another."""
    seen = {url}
    while url in known and known[url] not in seen:
        url = known[url]
        seen.add(url)
    return url
