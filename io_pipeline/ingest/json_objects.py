"""Cuts a stream of JSON into records, so that an array or a nested export of any size is read in flat memory.

A record is an outermost value, an item of an outermost array, or an item of a list under one of the given keys.
Such a list is left empty in the record that holds it.
"""

import numpy as np
from numba import njit

_QUOTE, _BACKSLASH, _NEWLINE, _SPACE, _COMMA, _OPEN, _CLOSE, _OPEN_ARRAY, _CLOSE_ARRAY = b'"\\\n ,{}[]'
_CONTAINER_KEY = np.frombuffer(b'{"container":', np.uint8)
# What is open: a record, a record that is no object, an object or array inside one, or a list of records.
_RECORD, _STRAY, _OBJECT, _ARRAY, _KEYED_LIST, _BARE_LIST = range(6)
# The columns of `frames`, which has a row for each thing that is open.
_KIND, _START, _FIRST_LINE = range(3)
# The places in `state`.
_SIZE, _DEPTH, _LINE, _IN_STRING, _IS_ESCAPED = range(5)
_MAX_DEPTH = 4096


class Cutter:
    """Holds the records that are still open, from one block to the next."""

    def __init__(self, keys: tuple[str, ...], needs_container: bool, max_bytes: int) -> None:
        self._keys = np.frombuffer("".join(f'"{key}":\n' for key in keys).encode(), np.uint8)
        self._needs_container = needs_container
        self._pending = np.empty(max_bytes, np.uint8)
        self._frames = np.empty((_MAX_DEPTH, 3), np.int64)
        self._state = np.array([0, 0, 1, 0, 0])

    @property
    def line(self) -> int:
        return int(self._state[_LINE])

    @property
    def is_inside_a_value(self) -> bool:
        return bool(self._state[_DEPTH])

    def cut(self, block: bytes) -> tuple[bytes, np.ndarray, np.ndarray]:
        """The records that end in the block: their text, their bounds in it, and their lines. OverflowError if one is too long."""
        data = np.frombuffer(block, np.uint8)
        text, bounds, lines = _cut(data, self._keys, self._needs_container, self._pending, self._frames, self._state)
        return text.tobytes(), bounds, lines


@njit(cache=True, nogil=True)
def _cut(
    data: np.ndarray,
    keys: np.ndarray,
    needs_container: bool,
    pending: np.ndarray,
    frames: np.ndarray,
    state: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    size, depth, line, in_string, is_escaped = state
    text = np.empty(len(data) + size, np.uint8)
    bounds = [0]
    lines = [0][:0]
    for byte in data:
        if size == len(pending) or depth + 1 >= len(frames):
            state[_LINE] = line
            raise OverflowError
        line += byte == _NEWLINE
        if in_string:
            pending[size] = byte
            size += 1
            in_string = is_escaped or byte != _QUOTE
            is_escaped = not is_escaped and byte == _BACKSLASH
            continue
        kind = frames[depth - 1, _KIND] if depth else _BARE_LIST
        if kind == _STRAY and byte in (_COMMA, _CLOSE_ARRAY, _NEWLINE):
            depth -= 1
            text = _emit(pending[frames[depth, _START] : size], text, bounds)
            lines.append(frames[depth, _FIRST_LINE])
            size = frames[depth, _START]
            kind = frames[depth - 1, _KIND] if depth else _BARE_LIST
        if byte <= _SPACE:
            continue

        opened = -1
        if kind < _KEYED_LIST:
            if kind != _STRAY and byte == _OPEN:
                opened = _OBJECT
            elif kind != _STRAY and byte == _OPEN_ARRAY:
                opened = _KEYED_LIST if _ends_with_any(pending[:size], keys) else _ARRAY
        elif byte == _COMMA:
            continue
        elif byte == _OPEN_ARRAY:
            opened = _BARE_LIST
        elif byte != _CLOSE_ARRAY or depth == 0:
            opened = _RECORD if byte == _OPEN else _STRAY
        if opened >= 0:
            frames[depth, _KIND] = opened
            frames[depth, _START] = size
            frames[depth, _FIRST_LINE] = line
            depth += 1
            kind = opened
        if kind != _BARE_LIST:
            pending[size] = byte
            size += 1
        in_string = byte == _QUOTE

        if kind != _STRAY and byte in (_CLOSE, _CLOSE_ARRAY):
            depth -= 1
            if kind == _RECORD:
                record = pending[frames[depth, _START] : size]
                if needs_container:
                    record = _with_container(record, pending, frames[: depth + 1])
                text = _emit(record, text, bounds)
                lines.append(frames[depth, _FIRST_LINE])
                size = frames[depth, _START]
    state[_SIZE], state[_DEPTH], state[_LINE] = size, depth, line
    state[_IN_STRING], state[_IS_ESCAPED] = in_string, is_escaped
    return text[: bounds[-1]], np.array(bounds), np.array(lines)


@njit(cache=True, nogil=True)
def _emit(record: np.ndarray, text: np.ndarray, bounds: list[int]) -> np.ndarray:
    """Returns `text`, or a longer one if it was full."""
    start = bounds[-1]
    if start + len(record) > len(text):
        text = np.concatenate((text, np.empty(len(text) + len(record), np.uint8)))
    for place in range(len(record)):
        text[start + place] = record[place]
    bounds.append(start + len(record))
    return text


@njit(cache=True, nogil=True)
def _ends_with_any(text: np.ndarray, keys: np.ndarray) -> bool:
    """`keys` has one on each line."""
    start = 0
    for end in range(len(keys)):
        if keys[end] == _NEWLINE:
            matched = 0
            while matched < min(end - start, len(text)) and text[-1 - matched] == keys[end - 1 - matched]:
                matched += 1
            if matched == end - start:
                return True
            start = end + 1
    return False


@njit(cache=True, nogil=True)
def _with_container(record: np.ndarray, pending: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """The record, which is the last of `frames`, with as much of the one around it as has been read."""
    closers = [np.uint8(_COMMA)][:0]
    for level in range(len(frames) - 2, -1, -1):
        kind = frames[level, _KIND]
        if kind != _BARE_LIST:
            closers.append(np.uint8(_CLOSE if kind in (_RECORD, _OBJECT) else _CLOSE_ARRAY))
        if kind == _RECORD:
            if len(record) > 2:
                closers.append(np.uint8(_COMMA))
            container = pending[frames[level, _START] : frames[-1, _START]]
            return np.concatenate((_CONTAINER_KEY, container, np.array(closers), record[1:]))
    return record
