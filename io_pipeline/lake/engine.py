"""The one DuckDB instance that a process's open lakes on a home share, as starting one takes a twentieth of a second."""

import threading
from functools import cached_property
from pathlib import Path
from weakref import WeakValueDictionary

from io_pipeline.lake.database import Database
from io_pipeline.lake.home import Home
from io_pipeline.lake.scratch import make_scratch


class Engine:
    def __init__(self, home: Home, memory_limit: str) -> None:
        self._home, self._memory_limit = home, memory_limit
        self._database: Database | None = None
        self._opening = threading.Lock()

    @cached_property
    def scratch(self) -> Path:
        return make_scratch(self._home, self)

    def connect(self) -> Database:
        with self._opening:
            if self._database is None:
                self._database = Database.open(self._memory_limit, self.scratch)
            session = self._database.session()
        # The scratch folder lasts as long as the engine, so the engine must outlast its connections.
        session.keeps = self
        return session


_IN_USE: WeakValueDictionary[tuple[Home, str], Engine] = WeakValueDictionary()


def shared_engine(home: Home, memory_limit: str) -> Engine:
    return _IN_USE.setdefault((home, memory_limit), Engine(home, memory_limit))
