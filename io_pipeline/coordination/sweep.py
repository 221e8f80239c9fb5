"""The co-share engine: counts pairs of shares of one object by account pair and time gap.

Shares are sorted by object and time, so the partners of a share are the run that follows it. Going through
one leading node's shares at a time keeps the counters in the processor's cache, and lets the output leave
in pieces of bounded size.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numba import njit

from io_pipeline.parallel import ordered_map

PAIRS_PER_PIECE = 2**20


@dataclass(frozen=True)
class Shares:
    """One entry per share, as integer codes.

    A node is an account within a campaign. Two nodes of one account never pair, and of two shares in the
    same second, the smaller account code leads.
    """

    objects: np.ndarray
    seconds: np.ndarray
    nodes: np.ndarray
    account_of_node: np.ndarray


@dataclass(frozen=True)
class Counts:
    """`n` pairs were led by node `lead` and followed by node `lag` after a gap in bin `tau`."""

    lead: np.ndarray
    lag: np.ndarray
    tau: np.ndarray
    n: np.ndarray


class Sweep:
    def __init__(self, shares: Shares, bin_ends: np.ndarray, first_second: int = 0, is_directed: bool = True) -> None:
        """Count the pairs whose gap is in a bin, and whose later share is at or after `first_second`.

        Bin k holds gaps up to `bin_ends[k - 1]` seconds. Undirected, the smaller account leads whoever came first.
        """
        self._bins, self._is_directed = len(bin_ends), is_directed
        self._bin_of_gap = (np.searchsorted(bin_ends, np.arange(bin_ends[-1] + 1)) + 1).astype(np.uint32)
        seconds = shares.seconds.astype(np.int64)
        order = self._order = np.argsort(
            (shares.objects.astype(np.int64) << 32) | (seconds - seconds.min(initial=2**62))
        )
        self._objects, self._seconds = shares.objects[order].astype(np.int64), seconds[order]
        self._nodes = shares.nodes[order].astype(np.int32)
        self._accounts = shares.account_of_node[self._nodes].astype(np.int32)
        reach = int(bin_ends[-1])
        self._starts, self._ends = _windows(
            self._objects, self._seconds, 0 if is_directed else reach, reach, first_second
        )
        self._node_count = len(shares.account_of_node)

    def candidates_by_object(self) -> np.ndarray:
        """Pairs of shares within the window, an account's own included, before any is made."""
        later = self._ends - np.maximum(self._starts, np.arange(1, len(self._ends) + 1))
        return np.bincount(self._objects, np.maximum(later, 0)).astype(np.int64)

    def followers_within(self, gaps: np.ndarray) -> Iterator[np.ndarray]:
        """For each gap, how many later shares of its object each share has, in the order in which they were given."""
        for gap in gaps.tolist():
            followers = np.empty(len(self._order), np.int64)
            followers[self._order] = _windows(self._objects, self._seconds, 0, gap, 0)[1] - np.arange(
                1, len(followers) + 1
            )
            yield followers

    def pieces(self) -> Iterator[Counts]:
        """Every (lead, lag, tau) once, in order of lead."""
        by_node, bounds, work = _group_by_node(self._nodes, self._ends - self._starts, self._node_count)
        # A node cannot fill more counters than there are.
        room = np.minimum(work, self._node_count * self._bins)
        cuts = np.flatnonzero(np.diff(np.cumsum(room) // PAIRS_PER_PIECE)) + 1

        def count(span: tuple[int, int]) -> Counts:
            first, last = span
            return Counts(
                *_count(
                    self._seconds, self._nodes, self._accounts, self._starts, self._ends,
                    by_node, bounds[first : last + 1], room[first:last], first, self._bin_of_gap, self._is_directed,
                )
            )  # fmt: skip

        pieces = ordered_map(count, pairwise([0, *cuts.tolist(), self._node_count]))
        return (piece for piece in pieces if len(piece.n))


@njit(cache=True, nogil=True)
def _windows(
    objects: np.ndarray, seconds: np.ndarray, max_back: int, max_gap: int, first_second: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each share, the run of shares that could follow it. The run includes those of the same second."""
    size = len(objects)
    starts, ends = np.empty(size, np.int64), np.empty(size, np.int64)
    start = end = 0
    for share in range(size):
        item, second = objects[share], seconds[share]
        while end < size and (objects[end] < item or (objects[end] == item and seconds[end] <= second + max_gap)):
            end += 1
        while start < end and (objects[start] < item or seconds[start] < max(second - max_back, first_second)):
            start += 1
        starts[share], ends[share] = start, end
    return starts, ends


@njit(cache=True, nogil=True)
def _group_by_node(nodes: np.ndarray, lengths: np.ndarray, node_count: int) -> tuple[np.ndarray, ...]:
    """A counting sort of the shares by node, each node's bounds in it, and the sum of its runs."""
    bounds, work = np.zeros(node_count + 1, np.int64), np.zeros(node_count, np.int64)
    for share in range(len(nodes)):
        bounds[nodes[share] + 1] += 1
        work[nodes[share]] += lengths[share]
    bounds = np.cumsum(bounds)
    places, by_node = bounds.copy(), np.empty(len(nodes), np.int64)
    for share in range(len(nodes)):
        by_node[places[nodes[share]]] = share
        places[nodes[share]] += 1
    return by_node, bounds, work


@njit(cache=True, nogil=True)
def _count(
    seconds: np.ndarray,
    nodes: np.ndarray,
    accounts: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    by_node: np.ndarray,
    bounds: np.ndarray,
    room: np.ndarray,
    first_node: int,
    bin_of_gap: np.ndarray,
    is_directed: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    size = room.sum()
    leads, lags = np.empty(size, np.int32), np.empty(size, np.int32)
    taus, counts = np.empty(size, np.int16), np.empty(size, np.int64)
    # An open-addressing table of output rows. A row from before this node began marks a free slot,
    # so the table is never cleared.
    slots = np.full(_power_of_two(4 * room.max()) if len(room) else 1, -1, np.int32)
    rows = 0
    for node in range(len(room)):
        first_row, mask = rows, np.uint64(_power_of_two(4 * room[node]) - 1)
        for share in by_node[bounds[node] : bounds[node + 1]]:
            second, account = seconds[share], accounts[share]
            for other in range(np.uint64(starts[share]), np.uint64(ends[share])):
                gap = seconds[other] - second
                if accounts[other] == account or ((gap == 0 or not is_directed) and accounts[other] < account):
                    continue
                lag = nodes[other]
                tau = bin_of_gap[np.uint64(abs(gap))]
                key = np.uint64(lag) << np.uint64(16) | np.uint64(tau)
                slot = (key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) & mask
                row = slots[slot]
                while row >= first_row and (lags[row] != lag or taus[row] != tau):
                    slot = (slot + np.uint64(1)) & mask
                    row = slots[slot]
                if row >= first_row:
                    counts[row] += 1
                else:
                    slots[slot] = rows
                    lags[rows], taus[rows], counts[rows] = lag, tau, 1
                    rows += 1
        leads[first_row:rows] = first_node + node
    return leads[:rows], lags[:rows], taus[:rows], counts[:rows]


@njit(cache=True, nogil=True)
def _power_of_two(at_least: int) -> int:
    power = 1
    while power < at_least:
        power *= 2
    return power
