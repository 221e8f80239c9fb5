"""Finds where the objects of a JSON array start and end, so that a large array can be streamed."""

import numpy as np
from numba import njit

_QUOTE, _BACKSLASH, _NEWLINE, _SPACE, _COMMA, _OPEN, _CLOSE, _OPEN_ARRAY, _CLOSE_ARRAY = b'"\\\n ,{}[]'


@njit(cache=True, nogil=True)
def find_objects(
    data: np.ndarray, line: int, open_arrays: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int, int, int]:
    """Scan as far as the last whole value.

    Returns the start and end of each outermost object, their lines, the lines of values that are not
    objects, and the bytes used, the line reached and the arrays still open.
    """
    bounds, lines, strays = [0][:0], [0][:0], [0][:0]
    place = 0
    while place < len(data):
        byte = data[place]
        if byte <= _SPACE or byte in (_COMMA, _OPEN_ARRAY, _CLOSE_ARRAY):
            line += byte == _NEWLINE
            open_arrays += int(byte == _OPEN_ARRAY) - int(byte == _CLOSE_ARRAY)
            place += 1
            continue
        end, breaks = _value_end(data, place)
        if end < 0:
            break
        if byte == _OPEN:
            bounds.extend((place, end))
            lines.append(line)
        else:
            strays.append(line)
        place, line = end, line + breaks
    return np.array(bounds), np.array(lines), np.array(strays), place, line, open_arrays


@njit(cache=True, nogil=True)
def _value_end(data: np.ndarray, place: int) -> tuple[int, int]:
    """Where the value at `place` ends, or -1 if the data end first, and the line breaks in it."""
    depth = breaks = 0
    while place < len(data):
        byte = data[place]
        place += 1
        if byte == _QUOTE:
            while place < len(data) and data[place] != _QUOTE:
                place += 2 if data[place] == _BACKSLASH else 1
            place += 1
        elif byte == _OPEN:
            depth += 1
        elif byte == _CLOSE:
            depth -= 1
            if depth <= 0:
                return place, breaks
        elif depth == 0 and byte in (_COMMA, _CLOSE_ARRAY, _NEWLINE):
            return place - 1, breaks
        elif byte == _NEWLINE:
            breaks += 1
    return -1, breaks
