"""Faults that a user can mend. Each message is one line: what is wrong, where, and the cure."""


class UserError(Exception):
    """Bad input or settings. The command line prints the message without a traceback."""


class CannotRun(UserError):
    """The data do not support a study. Fatal only where the study was asked for by name."""


class TooManyPairs(UserError):
    """A month has too many co-URLs to count. Like CannotRun, but it is tried again, as its limit is in no fingerprint."""


# How the system, DuckDB, Arrow and SQLite say that a write found no room.
_NO_ROOM = ("No space left on device", "Disk quota exceeded", "File too large", "disk is full", "disk I/O error")


def printable(text: str) -> str:
    """Posts come from strangers, and a terminal would obey their control characters."""
    return "".join(mark if mark.isprintable() else " " for mark in text)


def is_interruption(error: BaseException) -> bool:
    """DuckDB, and a library that is still loading, turn Ctrl-C into errors of their own."""
    is_itself = "Interrupt" in type(error).__name__ or str(error).endswith("Query interrupted")
    earlier = error.__cause__ or error.__context__
    return is_itself or (earlier is not None and is_interruption(earlier))


def describe_fault(error: BaseException) -> str | None:
    """One line for a fault of the input or the machine, or None for a fault of this program."""
    text = printable(str(error))
    if isinstance(error, UserError):
        return text
    if sign := next((sign for sign in _NO_ROOM if sign in text), None):
        return f"Cannot write to the home, whose disk seems full ({sign}). Earlier data are kept. Make room, and run again."
    if type(error).__name__ == "OutOfMemoryException":
        return "A query needs more memory than lake.memory_limit allows. Raise that setting."
    return text if isinstance(error, OSError) else None
