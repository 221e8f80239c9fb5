"""Follows shortened links. Links come from strangers, so every hop is checked before it is requested."""

import ipaddress
import math
import re
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from itertools import islice
from urllib.parse import urljoin

import urllib3
from urllib3.util import Url, parse_url

from io_pipeline.ingest.dead_ends import behind_warning
from io_pipeline.ingest.domains import is_shortener
from io_pipeline.ingest.redirect_cache import DEAD
from io_pipeline.progress import say, track
from io_pipeline.settings import LinkSettings

_THREADS = 8
_REDIRECTS = (301, 302, 303, 307, 308)
_GONE = (404, 410)
_TOO_MANY_REQUESTS = 429
_BUSY = (_TOO_MANY_REQUESTS, 503)
_ATTEMPTS = 4
_LONGEST_PAUSE_SECONDS = 60
_PAGE_BYTES = 2**16


class Unanswered(Exception):
    """No lasting answer: the link stays as it is, and a later run asks again."""


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(parsed, ipaddress.IPv6Address):
        # These ranges carry an IPv4 address, which is where the packets end up.
        is_nat64 = parsed in ipaddress.ip_network("64:ff9b::/96")
        carried = ipaddress.IPv4Address(parsed.packed[-4:]) if is_nat64 else parsed.ipv4_mapped or parsed.sixtofour
        parsed = carried or parsed
    return parsed.is_global and not parsed.is_multicast


class _Refresh(HTMLParser):
    """Finds where <meta http-equiv="refresh" content="0; url=…"> leads."""

    location: str | None = None

    def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attributes}
        is_refresh = tag == "meta" and values.get("http-equiv", "").lower() == "refresh"
        if is_refresh and (found := re.search(r"(?i)url\s*=(.+)", values.get("content", ""))):
            self.location = found[1].strip("'\" ")


class Follower:
    def __init__(self, settings: LinkSettings) -> None:
        self.settings = settings
        self._next_turn: dict[str, float] = {}
        self._turns = threading.Lock()

    def follow_all(self, links: dict[str, str]) -> Iterator[tuple[str, str]]:
        """For each canonical URL and its link as written, the lasting answer if there is one."""
        failures: Counter[str] = Counter()
        waiting = iter(links.items())
        with ThreadPoolExecutor(_THREADS) as pool, track(None, "links", total=len(links)) as bar:
            while batch := list(islice(waiting, 4 * _THREADS)):
                for url, answer in [(url, pool.submit(self.follow, link)) for url, link in batch]:
                    try:
                        yield url, answer.result()
                    except Unanswered as error:
                        failures[str(error)] += 1
                    bar.update()
        for cause, count in failures.most_common():
            say(f"{count:,} link(s) were not expanded: {cause}.")

    def follow(self, link: str) -> str:
        """The first address that is not a shortener's, or DEAD.

        The destination itself is never requested: it may be the operation's own site.
        """
        url = link if "://" in link else f"https://{link}"
        for _ in range(self.settings.max_redirects):
            try:
                location = self._location(parse_url(url))
                if location == DEAD:
                    return DEAD
                url = behind_warning(urljoin(url, location))
                target = parse_url(url)
            except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
                raise Unanswered("no answer in time, or none that could be read") from error
            if target.scheme not in ("http", "https") or not target.host:
                return DEAD
            if not is_shortener(target.host.removeprefix("www."), self.settings.shorteners):
                if target.host == "localhost" or _is_address(target.host):
                    self._checked_address(target)
                return url
        raise Unanswered("more redirects than links.max_redirects")

    def _checked_address(self, url: Url) -> str:
        found = socket.getaddrinfo((url.host or "").strip("[]"), url.port, type=socket.SOCK_STREAM)
        addresses = sorted((str(entry[4][0]) for entry in found), key=lambda address: ":" in address)
        if not (self.settings.allow_private_addresses or all(map(is_public, addresses))):
            raise Unanswered("a private or loopback address, which links.allow_private_addresses would allow")
        return addresses[0]

    def _wait_for_turn(self, host: str) -> None:
        """The turn may move on while a thread waits, when another is told to come back later."""
        while True:
            with self._turns:
                seconds = self._next_turn.get(host, 0) - time.monotonic()
                if seconds <= 0:
                    self._next_turn[host] = time.monotonic() + 1 / self.settings.requests_per_second
                    return
            if seconds > _LONGEST_PAUSE_SECONDS + 1 / self.settings.requests_per_second:
                raise Unanswered(f"{host} asks for a long pause, so run again later")
            time.sleep(seconds)

    def _pause(self, host: str, seconds: float) -> None:
        with self._turns:
            self._next_turn[host] = max(self._next_turn[host], time.monotonic() + seconds)

    def _location(self, url: Url) -> str:
        host = url.host or ""
        for attempt in range(_ATTEMPTS):
            response, page = self._request(url)
            stated_seconds = urllib3.Retry().get_retry_after(response) if response.status in _BUSY else None
            if stated_seconds is None and response.status != _TOO_MANY_REQUESTS:
                return _location_in(response, page)
            self._pause(host, 2**attempt if stated_seconds is None else stated_seconds)
        self._pause(host, math.inf)
        raise Unanswered(f"{host} asks for a long pause, so run again later")

    def _request(self, url: Url) -> tuple[urllib3.BaseHTTPResponse, bytes]:
        """With the start of the page, if there is one."""
        # Connect to the very address that was checked: a second look-up could give another.
        address = self._checked_address(url)
        self._wait_for_turn(url.host or "")
        timeout = urllib3.Timeout(total=self.settings.timeout_seconds)
        pool = (
            urllib3.HTTPSConnectionPool(address, url.port or 443, timeout, server_hostname=url.host)
            if url.scheme == "https"
            else urllib3.HTTPConnectionPool(address, url.port or 80, timeout)
        )
        with pool:
            headers = {"Host": url.netloc or "", "User-Agent": "io-pipeline"}
            response = pool.urlopen(
                "GET", url.request_uri, headers=headers, redirect=False, retries=False, preload_content=False
            )
            # One read, so that a page which trickles in cannot hold the thread.
            page = response.read1(_PAGE_BYTES) if response.status == 200 else b""
            response.close()
        return response, page


def _location_in(response: urllib3.BaseHTTPResponse, page: bytes) -> str:
    if response.status in _REDIRECTS and response.headers.get("Location"):
        return response.headers["Location"]
    if response.status in _GONE:
        return DEAD
    if response.status != 200:
        raise Unanswered(f"HTTP status {response.status}")
    refresh = _Refresh()
    refresh.feed(page.decode(errors="replace"))
    if not refresh.location:
        raise Unanswered("a page in place of a redirect")
    return refresh.location


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True
