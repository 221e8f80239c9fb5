"""Answers that shorteners have given. They are kept for good: links die, and asking is slow."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing

from io_pipeline.lake.home import Home

# The target of a link that its shortener no longer knows. A row whose target is null settles nothing.
DEAD = ""


class RedirectCache:
    """Maps a short link's canonical URL to its target."""

    def __init__(self, home: Home) -> None:
        self._path = home.root / "expanded_links.sqlite"

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=60, isolation_level=None)
        connection.execute("create table if not exists redirects (url text primary key, target text)")
        return connection

    def _query(self, query: str) -> list[tuple]:
        if not self._path.exists():
            return []
        with closing(self._connect()) as connection:
            return connection.execute(query).fetchall()

    def fingerprint(self) -> int:
        """Each answer gets a higher row id than all before it, even where it replaces one."""
        return sum(count or 0 for (count,) in self._query("select max(rowid) from redirects"))

    def targets(self) -> dict[str, str]:
        return dict(self._query("select url, target from redirects where target != ''"))

    def dead_links(self) -> list[str]:
        return [url for (url,) in self._query("select url from redirects where target = ''")]

    def add(self, answers: Iterable[tuple[str, str]]) -> None:
        """Each answer is saved as it arrives, so an interrupted run resumes."""
        with closing(self._connect()) as connection:
            for answer in answers:
                connection.execute("insert or replace into redirects values (?, ?)", answer)
