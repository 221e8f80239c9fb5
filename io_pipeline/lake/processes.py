"""Names a process, so that what a killed one left behind can be told from what a live one is using."""

import os
import socket


def this_process() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def is_gone(process: str) -> bool:
    """Nothing is known of another machine's processes, so they never count as gone."""
    pid, _, host = process.partition("@")
    if host != socket.gethostname() or not pid.isdigit():
        return False
    try:
        os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
