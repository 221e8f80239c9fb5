"""Lets plain `dagster dev` in a checkout keep its runs in the home, where the command line keeps its own."""

from typing import Any

from dagster._core.storage.sqlite_storage import DagsterSqliteStorage

from io_pipeline.lake.home import Home


class HomeStorage(DagsterSqliteStorage):
    @classmethod
    def config_type(cls) -> Any:
        return {}

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Any:
        home = Home.locate()
        home.create()
        with home.lock("dagster"):
            return cls.from_local(str(home.dagster), inst_data)
