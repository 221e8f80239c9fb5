"""Beside the servers of `io-pipeline ui`, keeps Dagster true to the home, whether or not the sensor is on."""

import logging
import time
from contextlib import suppress
from typing import Any

import dagster as dg
import urllib3

from io_pipeline.assets.partitions import Span, offered_months
from io_pipeline.assets.upkeep import is_idle, show_the_lake, tidy_up
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake

LOCATION = "io_pipeline.definitions"
_PAUSE_SECONDS = 1
# It rests this many times as long as a look at the home took, so that a large home does not cost a core.
_REST_RATIO = 4
_RELOAD = 'mutation { reloadRepositoryLocation(repositoryLocationName: "%s") { __typename } }'
_OFFERED = """{ assetNodeOrError(assetKey: {path: ["posts"]}) {
    ... on AssetNode { partitionKeysByDimension { name partitionKeys } } } }"""
# Loading the definitions again takes seconds, and far longer on a busy machine.
_ANSWER_SECONDS = 120


def watch(home: Home, instance: dg.DagsterInstance, address: str) -> None:
    log = logging.getLogger(__name__)
    log.propagate = False
    log.addHandler(logging.FileHandler(home.root / "watcher-ui.log", "w", delay=True))
    shown = ""
    last_fault = ""
    while True:
        started = time.monotonic()
        before = shown
        try:
            lake = Lake(home)
            tidy_up(lake, instance)
            # The server does not answer while it starts.
            with suppress(urllib3.exceptions.HTTPError):
                _offer_months(offered_months(lake), instance, address)
            if is_idle(instance):
                shown = show_the_lake(lake, instance, shown)
        except Exception as error:
            # A file that is half edited must not end the watch.
            if str(error) != last_fault:
                log.exception("Cannot show the home in Dagster")
            last_fault = str(error)
        was_only_a_look = shown and shown == before
        time.sleep(max(_PAUSE_SECONDS, _REST_RATIO * (time.monotonic() - started) if was_only_a_look else 0))


def _ask(address: str, query: str) -> dict[str, Any]:
    answer = urllib3.request(
        "POST", f"{address}/graphql", json={"query": query}, timeout=_ANSWER_SECONDS, retries=False
    )
    [data] = answer.json()["data"].values()
    return data


def _offer_months(wanted: Span, instance: dg.DagsterInstance, address: str) -> None:
    """Months are withdrawn only when no run or backfill could still name them."""
    dimensions = _ask(address, _OFFERED).get("partitionKeysByDimension", [])
    months = next((one["partitionKeys"] for one in dimensions if one["name"] == "month"), None)
    if not months or wanted == (months[0], months[-1]):
        return
    is_wider = wanted[0] < months[0] or wanted[1] > months[-1]
    if is_wider or _is_at_rest(instance):
        _ask(address, _RELOAD % LOCATION)


def _is_at_rest(instance: dg.DagsterInstance) -> bool:
    return is_idle(instance) and all(one.status.value != "REQUESTED" for one in instance.get_backfills())
