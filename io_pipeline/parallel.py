"""Threads for work that releases the interpreter lock: DuckDB, Arrow and numba kernels."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_this_thread = threading.local()


def core_count() -> int:
    if getattr(_this_thread, "has_one_core", False):
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], max_workers: int | None = None
) -> Iterator[Result]:
    """Like `map`, on threads. Only a few items are in flight, so a long stream stays in flat memory."""
    workers = min(core_count(), max_workers or core_count())
    in_flight: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for item in items:
            in_flight.append(pool.submit(function, item))
            if len(in_flight) > workers:
                yield in_flight.popleft().result()
        while in_flight:
            yield in_flight.popleft().result()


def map_one_core_each(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """For fits too small to share out: the numerical libraries' own threads would mostly wait for each other."""
    from threadpoolctl import ThreadpoolController

    libraries = ThreadpoolController()

    def confine() -> None:
        _this_thread.has_one_core = True
        # OpenMP's limit is the calling thread's own, while that of BLAS is the process's.
        libraries.limit(limits=1, user_api="openmp")

    with libraries.limit(limits=1, user_api="blas"), ThreadPoolExecutor(core_count(), initializer=confine) as pool:
        return list(pool.map(function, items))
