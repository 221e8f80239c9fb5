"""Answers that shorteners have given. They are kept for good: links die, and asking is slow."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing

from io_pipeline.lake.home import Home


class RedirectCache:
    """Maps a short link's canonical URL to its target, or to None if the shortener no longer knows it."""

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
        """Answers are only ever added, so their number stands for them all."""
        return sum(count or 0 for (count,) in self._query("select max(rowid) from redirects"))

    def read(self) -> dict[str, str | None]:
        return dict(self._query("select url, target from redirects"))

    def add(self, answers: Iterable[tuple[str, str | None]]) -> None:
        """Each answer is saved as it arrives, so an interrupted run resumes."""
        with closing(self._connect()) as connection:
            for answer in answers:
                connection.execute("insert or ignore into redirects values (?, ?)", answer)
