"""Every request here goes to a server that the test starts."""

import sqlite3
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from io_pipeline.ingest import redirects
from io_pipeline.ingest.redirects import Follower, Unanswered, is_public
from io_pipeline.settings import LinkSettings

LOCAL = ("links.shorteners=127.0.0.1", "links.requests_per_second=1000")


@pytest.fixture
def shortener():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append((self.path, time.monotonic()))
            time.sleep(1 if self.path == "/slow" else 0)
            targets = {"/one": "https://a.example/story?utm_source=x", "/two": "/one", "/loop": "/loop"}
            usual = (301, {"Location": targets[self.path]}, "") if self.path in targets else server.otherwise
            status, headers, page = server.answers[self.path].pop(0) if server.answers.get(self.path) else usual
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(page.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.address = [], f"http://127.0.0.1:{server.server_port}"
        # For each path, its next answers: status, headers and page.
        server.answers, server.otherwise = {}, (404, {}, "")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def add_links(space, *links):
    space.add(
        "c",
        space.write(
            "p.csv", [{"account_id": n, "posted_at": 1553509237, "urls": link} for n, link in enumerate(links)]
        ),
    )


def follower(**settings):
    return Follower(
        LinkSettings(
            **{"shorteners": ["127.0.0.1"], "allow_private_addresses": True, "requests_per_second": 1000, **settings}
        )
    )


def test_expansion_is_opt_in_refuses_loopback_and_is_cached(space, shortener):
    add_links(space, *(f"{shortener.address}/{path}" for path in ("one", "two", "dead")))
    space.build(*LOCAL)
    space.build(*LOCAL, "links.expand=true")
    assert shortener.requests == []

    allowed = (*LOCAL, "links.expand=true", "links.allow_private_addresses=true")
    for _ in range(2):
        space.build(*allowed)
    assert sorted(path for path, _ in shortener.requests) == ["/dead", "/one", "/one", "/two"]
    assert space.build(*LOCAL).column("select domain from url_shares order by account_id") == [
        "a.example",
        "a.example",
        None,
    ]


def moved(target):
    return 301, {"Location": target}, ""


def expanded(space, shortener, *paths):
    """What each link is after a run that asks the shortener, or None if it has stayed short."""
    add_links(space, *(shortener.address + path for path in paths))
    space.build(*LOCAL, "links.expand=true", "links.allow_private_addresses=true")
    return space.column("select if(is_shortened, null, url) from url_shares order by account_id")


def test_warnings_and_interstitials_are_no_destination(space, shortener):
    shortener.answers = {
        "/a": [moved("https://twitter.com/safety/unsafe_link_warning?unsafe_link=https%3A%2F%2Fa.example%2F1")],
        "/b": [moved("/a/warning?hash=b&url=https%3A%2F%2Fa.example%2F2")],
        "/c": [(200, {}, '<meta content="0;URL=https://a.example/3?x=1&amp;y=2" http-equiv="Refresh">')],
        "/d": [(200, {}, "Are you a robot?"), moved("https://a.example/4")],
        "/e": [moved("https://safety.example/warning?id=e"), moved("https://a.example/storm-warning")],
        "/f": [moved(f"https://l.facebook.com/l.php?u={shortener.address}/one")],
    }
    first = ["a.example/1", "a.example/2", "a.example/3?x=1&y=2", None, None, "a.example/story"]
    assert expanded(space, shortener, *shortener.answers) == first
    assert expanded(space, shortener, *shortener.answers)[3:5] == ["a.example/4", "a.example/storm-warning"]


@pytest.mark.parametrize(
    ("target", "is_given_for_any_link", "expected"),
    [
        ("https://ads.example/offers", True, None),
        ("https://ads.example/", False, None),
        ("https://ww25.gone.example/x", False, None),
        ("https://a.example/the-story", False, "a.example/the-story"),
    ],
)
def test_many_links_to_a_parking_page_are_not_one_link(space, shortener, target, is_given_for_any_link, expected):
    shortener.answers = {f"/{code}": [moved(target)] for code in "abc"}
    if is_given_for_any_link:
        shortener.otherwise = moved(target)
    assert expanded(space, shortener, *shortener.answers) == [expected] * 3


def test_a_stored_link_without_a_target_is_asked_about_again(space, shortener):
    space.home.create()
    with closing(sqlite3.connect(space.home.root / "expanded_links.sqlite")) as cache, cache:
        cache.execute("create table redirects (url text primary key, target text)")
        cache.execute("insert into redirects values (?, null)", [f"127.0.0.1:{shortener.server_port}/one"])
    assert expanded(space, shortener, "/one") == ["a.example/story"]


def test_a_shortener_gets_the_pause_that_it_asks_for(shortener):
    shortener.answers = {"/one": [(429, {"Retry-After": "1"}, "")], "/two": [(503, {"Retry-After": "3600"}, "")]}
    asker = follower()
    assert asker.follow(f"{shortener.address}/one").startswith("https://a.example/story")
    assert shortener.requests[1][1] - shortener.requests[0][1] >= 1
    for path in ("two", "one"):
        with pytest.raises(Unanswered, match="long pause"):
            asker.follow(f"{shortener.address}/{path}")
    assert len(shortener.requests) == 3


def test_a_later_hop_is_checked_too(shortener, monkeypatch):
    verdicts = iter([True, False])
    monkeypatch.setattr(redirects, "is_public", lambda _: next(verdicts))
    with pytest.raises(Unanswered, match="private or loopback"):
        follower(allow_private_addresses=False).follow(f"{shortener.address}/two")
    assert [path for path, _ in shortener.requests] == ["/two"]


def test_redirect_limit_rate_limit_and_time_out(shortener):
    started = time.monotonic()
    with pytest.raises(Unanswered, match="max_redirects"):
        follower(max_redirects=4, requests_per_second=20).follow(f"{shortener.address}/loop")
    assert len(shortener.requests) == 4
    assert shortener.requests[-1][1] - started >= 3 / 20
    with pytest.raises(Unanswered, match="no answer in time"):
        follower(timeout_seconds=0.1).follow(f"{shortener.address}/slow")


def test_which_addresses_count_as_public():
    private = [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.1",
        "169.254.0.9",
        "100.64.0.1",
        "::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "fd00::1",
    ]
    assert not any(map(is_public, private))
    assert is_public("93.184.215.14")


def test_a_users_table_expands_links_through_chains(space):
    add_links(space, "https://t.co/abcdefghij", "https://t.co/unknown123")
    table = space.write(
        "links.csv", "Expanded URL;Short URL\nhttp://bit.ly/x;https://t.co/abcdefghij\nhttps://a.example/1;bit.ly/x\n"
    )
    space.build(f"links.expansions_file={table}")
    assert space.rows("select url, domain from url_shares order by 1") == [
        ("a.example/1", "a.example"),
        ("t.co/unknown123", None),
    ]
    assert "50.0%" in space.cli("status")
