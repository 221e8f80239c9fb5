"""Servers on loopback, for the length of a test."""

import socket
import time
from contextlib import suppress

import urllib3


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [one.getsockname()[1] for one in sockets]
    for one in sockets:
        one.close()
    return ports


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, urllib3.exceptions.HTTPError):
            if result := condition():
                return result
        time.sleep(0.3)
    raise TimeoutError
