"""Every request here goes to a server that the test starts."""

import threading
import time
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
            self.send_response(301 if self.path in targets else 404)
            self.send_header("Location", targets.get(self.path, ""))
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.address = [], f"http://127.0.0.1:{server.server_port}"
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
