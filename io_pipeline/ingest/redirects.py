"""Follows shortened links. Links come from strangers, so every hop is checked before it is requested."""

import ipaddress
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from urllib.parse import urljoin

import urllib3
from urllib3.util import Url, parse_url

from io_pipeline.ingest.domains import is_shortener
from io_pipeline.progress import say, track
from io_pipeline.settings import LinkSettings

_THREADS = 8
_REDIRECTS = (301, 302, 303, 307, 308)
_GONE = (404, 410)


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


class Follower:
    def __init__(self, settings: LinkSettings) -> None:
        self.settings = settings
        self._next_turn: dict[str, float] = {}
        self._turns = threading.Lock()

    def follow(self, link: str) -> str | None:
        """The first address that is not a shortener's, or None if the link is dead.

        The destination itself is never requested: it may be the operation's own site.
        """
        url = link if "://" in link else f"https://{link}"
        for _ in range(self.settings.max_redirects):
            try:
                location = self._location(parse_url(url))
                if location is None:
                    return None
                url = urljoin(url, location)
                target = parse_url(url)
            except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
                raise Unanswered("no answer in time, or none that could be read") from error
            if target.scheme not in ("http", "https") or not target.host:
                return None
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
        with self._turns:
            turn = max(time.monotonic(), self._next_turn.get(host, 0))
            self._next_turn[host] = turn + 1 / self.settings.requests_per_second
        time.sleep(max(0, turn - time.monotonic()))

    def _location(self, url: Url) -> str | None:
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
            response.close()
        if response.status in _REDIRECTS and "Location" in response.headers:
            return response.headers["Location"]
        if response.status in _GONE or response.status == 200:
            return None
        raise Unanswered(f"HTTP status {response.status}")


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True


def follow_all(links: dict[str, str], settings: LinkSettings) -> Iterator[tuple[str, str | None]]:
    """For each canonical URL and its link as written, the lasting answer if there is one."""
    follower = Follower(settings)
    failures: Counter[str] = Counter()
    waiting = iter(links.items())
    with ThreadPoolExecutor(_THREADS) as pool, track(None, "links", total=len(links)) as bar:
        while batch := list(islice(waiting, 4 * _THREADS)):
            for url, answer in [(url, pool.submit(follower.follow, link)) for url, link in batch]:
                try:
                    yield url, answer.result()
                except Unanswered as error:
                    failures[str(error)] += 1
                bar.update()
    for cause, count in failures.most_common():
        say(f"{count:,} link(s) were not expanded: {cause}.")
