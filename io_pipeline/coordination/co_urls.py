"""One month of URL shares through the co-share engine, into a Parquet file."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numba import njit

from io_pipeline.coordination.sweep import Counts, Shares, Sweep
from io_pipeline.errors import TooManyPairs
from io_pipeline.lake.cells import Facts
from io_pipeline.lake.months import first_second
from io_pipeline.settings import CoordinationSettings

SEPARATOR = "\x1f"
_LABELS = pa.dictionary(pa.int32(), pa.string())
_COLUMNS = {"month": _LABELS, "lead_node": _LABELS, "lag_node": _LABELS, "tau": pa.int16(), "n": pa.int64()}
_SCHEMA = pa.schema(pa.field(name, kind, nullable=False) for name, kind in _COLUMNS.items())


def code_nodes(labels: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array, np.ndarray]:
    """Each share's node code, each node's label, and its account's rank by id and then platform."""
    coded = pc.dictionary_encode(labels.combine_chunks())
    parts = pc.split_pattern(coded.dictionary, SEPARATOR)
    accounts = pc.binary_join_element_wise(pc.list_element(parts, 2), pc.list_element(parts, 1), SEPARATOR)
    return coded.indices.to_numpy(), coded.dictionary, pc.rank(accounts, tiebreaker="dense").to_numpy()


def write_histogram(
    rows: pa.Table, campaigns: list[str], month: str, settings: CoordinationSettings, target: Path
) -> Facts:
    """From (url, node, second) rows of the month and of the end of the one before."""
    urls = pc.dictionary_encode(rows["url"].combine_chunks())
    nodes, labels, accounts = code_nodes(rows["node"])
    shares = Shares(urls.indices.to_numpy(), rows["second"].to_numpy(), nodes, accounts)
    sweep = Sweep(shares, 60 * np.arange(1, settings.bins + 1), first_second=first_second(month))
    check_size(sweep, urls.dictionary, month, settings.max_pairs)

    node_campaigns = pc.list_element(pc.split_pattern(labels, SEPARATOR), 0)
    campaign_of_node = pc.index_in(node_campaigns, pa.array(campaigns, pa.string())).to_numpy()
    rows_led, by_tau = np.zeros(len(campaigns), np.int64), np.zeros((len(campaigns), settings.bins), np.int64)
    # Writing is most of the work, and these are the quickest encodings that stay small.
    with pq.ParquetWriter(
        target, _SCHEMA, compression="snappy", write_statistics=False, store_schema=False,
        use_dictionary=["month", "lead_node", "lag_node", "n"], column_encoding={"tau": "BYTE_STREAM_SPLIT"},
        dictionary_pagesize_limit=2**28, write_batch_size=2**16,
    ) as writer:  # fmt: skip
        for piece in sweep.pieces():
            writer.write_table(_labelled(piece, labels, month), row_group_size=len(piece.n))
            _tally(piece.lead, piece.tau, piece.n, campaign_of_node, rows_led, by_tau)
    led_by = zip(campaigns, rows_led.tolist(), by_tau.tolist(), strict=True)
    return {
        "rows": int(rows_led.sum()),
        "co_urls": int(by_tau.sum()),
        "led_by": {name: {"rows": rows, "by_tau": counts} for name, rows, counts in led_by if rows},
    }


@njit(cache=True, nogil=True)
def _tally(
    lead: np.ndarray, tau: np.ndarray, n: np.ndarray, groups: np.ndarray, rows: np.ndarray, by_tau: np.ndarray
) -> None:
    for row in range(len(n)):
        rows[groups[lead[row]]] += 1
        by_tau[groups[lead[row]], tau[row] - 1] += n[row]


def _labelled(piece: Counts, labels: pa.Array, month: str) -> pa.Table:
    def named(codes: np.ndarray, names: pa.Array) -> pa.Array:
        # Every row group stores its dictionary, so a large one is cut to the names in use.
        if len(names) > len(codes) // 16:
            is_used = np.zeros(len(names), bool)
            is_used[codes] = True
            codes, names = (np.cumsum(is_used, dtype=np.int32) - 1)[codes], names.filter(is_used)
        return pa.DictionaryArray.from_arrays(codes, names, safe=False)

    months = named(np.zeros(len(piece.n), np.int32), pa.array([month]))
    return pa.table([months, named(piece.lead, labels), named(piece.lag, labels), piece.tau, piece.n], schema=_SCHEMA)


def check_size(sweep: Sweep, urls: pa.Array, month: str, max_pairs: int) -> None:
    pairs = sweep.candidates_by_object()
    if pairs.sum() > max_pairs:
        largest = ", ".join(f"{urls[code]} ({pairs[code]:,})" for code in np.argsort(-pairs)[:3] if pairs[code])
        raise TooManyPairs(
            f"{month} would have {pairs.sum():,} pairs of shares, over the limit of {max_pairs:,}. Most come "
            f"from {largest}. Name such URLs in coordination.exclude_urls, or raise coordination.max_pairs."
        )
