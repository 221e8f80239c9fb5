"""Dagster's SQLite storage, in the home and with its connections kept open. The files are the stock ones."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import dagster as dg
import sqlalchemy
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.event_log.sqlite.sqlite_event_log import INDEX_SHARD_NAME, SqliteEventLogStorage
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS
from dagster._core.storage.sqlite_storage import DagsterSqliteStorage

from io_pipeline.lake.files import read_yaml
from io_pipeline.lake.home import Home


class _OpenEventLog(SqliteEventLogStorage):
    """Dagster opens, syncs and closes a database for every event, which takes longer than a small cell's work."""

    def __init__(self, base_dir: str) -> None:
        self._engines: dict[str, sqlalchemy.Engine] = {}
        super().__init__(base_dir)

    def _engine(self, shard: str) -> sqlalchemy.Engine:
        if shard not in self._engines:
            # Each run has a database of its own, and only the latest is kept open.
            for other in self._engines.keys() - {INDEX_SHARD_NAME} if shard != INDEX_SHARD_NAME else ():
                self._engines.pop(other).dispose()
            engine = sqlalchemy.create_engine(
                self.conn_string_for_shard(shard), connect_args={"timeout": SQLITE_BUSY_TIMEOUT_SECONDS}
            )
            sqlalchemy.event.listen(engine, "connect", _sync_at_checkpoints)
            if shard not in self._initialized_dbs:
                if not self._start_from_blank(shard):
                    self._initdb(engine)
                self._initialized_dbs.add(shard)
            self._engines[shard] = engine
        return self._engines[shard]

    @cached_property
    def _blank(self) -> bytes:
        with TemporaryDirectory() as folder:
            path = Path(folder, "blank.db")
            engine = sqlalchemy.create_engine(sqlalchemy.URL.create("sqlite", database=str(path)))
            sqlalchemy.event.listen(engine, "connect", _sync_at_checkpoints)
            self._initdb(engine)
            engine.dispose()
            return path.read_bytes()

    def _start_from_blank(self, shard: str) -> bool:
        """Making a run's tables takes a third of the run's bookkeeping, and copying them next to nothing."""
        path = Path(self.path_for_shard(shard))
        if not path.exists():
            with suppress(OSError), TemporaryDirectory(dir=path.parent) as folder:
                (copy := Path(folder, "copy")).write_bytes(self._blank)
                # Unlike a rename, this fails if another process has made the file since.
                path.hardlink_to(copy)
                return True
        return False

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        with self._db_lock, self._engine(shard).begin() as connection:
            yield connection

    def has_table(self, table_name: str) -> bool:
        return bool(sqlalchemy.inspect(self._engine(INDEX_SHARD_NAME)).has_table(table_name))

    def dispose(self) -> None:
        super().dispose()
        while self._engines:
            self._engines.popitem()[1].dispose()


def _sync_at_checkpoints(connection: sqlite3.Connection, _: object) -> None:
    """A power cut may then lose the last events, but cannot damage the database."""
    if not connection.execute("pragma page_count").fetchone()[0]:
        connection.execute("pragma journal_mode = wal")
    connection.execute("pragma synchronous = normal")


class HomeStorage(DagsterSqliteStorage):
    """Also lets plain `dagster dev` in a checkout keep its runs where the command line keeps its own."""

    @classmethod
    def config_type(cls) -> Any:
        return {"home": dg.Field(str, is_required=False)}

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Any:
        home = Home.locate(config_value.get("home"))
        home.create()
        with home.lock("dagster storage"):
            storage = cls.from_local(str(home.dagster), inst_data)
            storage._event_log_storage = _OpenEventLog(storage._event_log_storage._base_dir)
        return storage


def open_instance(home: Home) -> dg.DagsterInstance:
    """With the storage that the home's dagster.yaml names, if it names any."""
    is_named = any(key.endswith("storage") for key in read_yaml(home.dagster / "dagster.yaml"))
    ours = {"custom": {"module": __name__, "class": HomeStorage.__name__, "config": {"home": str(home.root)}}}
    overrides: Any = {} if is_named else {"storage": ours}
    return dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(home.dagster), overrides=overrides))
