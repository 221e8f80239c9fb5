"""The list, time and URL parsers, against Python's own writers."""

import json
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from io_pipeline.ingest.domains import registered_domain
from io_pipeline.lake.database import Database


@pytest.fixture(scope="module")
def sql(tmp_path_factory):
    with Database.open("1GB", tmp_path_factory.mktemp("scratch")) as database:
        yield database.connection


def apply(sql, expression, values):
    return [
        value for (value,) in sql.execute(f"select {expression} from unnest($1::varchar[]) t(raw)", [values]).fetchall()
    ]


def canonical(sql, links):
    sql.execute("create or replace temp table given as select unnest($1::varchar[]) as link", [links])
    found = dict(sql.execute("select link, url from canonical_urls('given')").fetchall())
    return [found.get(link) for link in links]


@given(st.lists(st.lists(st.text(st.characters(codec="utf-8"), min_size=1), max_size=4), min_size=10))
def test_lists_written_by_python_or_json_come_back(sql, lists):
    for write in (repr, json.dumps):
        assert apply(sql, "parse_list(raw)", [write(items) for items in lists]) == lists


@given(
    st.lists(st.from_regex(r"https://[a-z]{1,5}\.example/[a-z,=?]{0,6}[a-z]", fullmatch=True), min_size=1, max_size=4)
)
def test_unquoted_lists_keep_commas_inside_links(sql, links):
    assert apply(sql, "parse_list(raw)", [f"[{', '.join(links)}]", " ".join(links)]) == [links, links]


@given(st.integers(1_104_537_600, 1_790_000_000), st.integers(-48, 56))
def test_every_spelling_of_a_time_gives_the_same_instant(sql, second, quarter_hours):
    moment = datetime.fromtimestamp(second, UTC)
    local = moment.astimezone(timezone(timedelta(minutes=15 * quarter_hours)))
    spellings = [
        local.isoformat(), f"{local:%Y-%m-%d %H:%M:%S%z}", f"{moment:%Y-%m-%dT%H:%M:%S}.999Z", f"{moment:%Y/%m/%d %H:%M:%S}",
        f"{local:%a %b %d %H:%M:%S %z %Y}", f"{moment:%d.%m.%Y %H:%M:%S}", f"{moment:%d %B %Y %I:%M:%S %p}",
        str(second), f"{second}.0", f"{second}999",
    ]  # fmt: skip
    assert apply(sql, "parse_time(raw, 'day-first')", spellings) == [moment.replace(tzinfo=None)] * len(spellings)


def test_what_is_no_time_is_not_guessed(sql):
    raw = ["2019-02-30 10:00", "2019-01-01 25:00", "2019-01-01 10:00 CST", "yesterday", "3/4/2019"]
    assert apply(sql, "parse_time(raw, null)", raw) == [None] * len(raw)


@given(
    st.from_regex(r"[a-v]{2,8}\.(com|co\.uk)", fullmatch=True),
    st.from_regex(r"(/[A-Za-z0-9_-]{1,6}){1,3}", fullmatch=True),
    st.integers(0, 999),
)
def test_disguises_do_not_change_a_link_but_content_does(sql, host, path, number):
    plain = f"{host}{path}?id={number}"
    disguised = [
        f"http://{plain}", f"HTTPS://WWW.{host.upper()}:443{path}?id={number}", f"https://{plain}#top",
        f"http://{host}:80{path}/?utm_source=x&amp;id={number}&fbclid=1",
    ]  # fmt: skip
    assert canonical(sql, disguised) == [plain] * 4
    others = [
        f"http://{host}{path}Aa",
        f"http://{host}{path}aa",
        f"http://{plain}1",
        f"http://{host}:8080{path}",
        f"http://{plain}#!/a",
    ]
    assert len({plain, *canonical(sql, others)} - {None}) == 6


def test_youtube_links_and_cut_off_links(sql):
    videos = ["https://youtu.be/aB-cdefghij?t=5", "https://m.youtube.com/watch?feature=share&v=aB-cdefghij"]
    assert canonical(sql, videos) == ["youtube.com/watch?v=aB-cdefghij"] * 2
    assert canonical(sql, ["https://t.co/…", "https://t.co/ab…", "https://t.co/", "", "nan", "3.14"]) == [None] * 6


def test_domains_follow_the_public_suffix_list():
    hosts = {"news.bbc.co.uk": "bbc.co.uk", "a.b.example.com": "example.com", "192.0.2.1": "192.0.2.1"}
    assert {host: registered_domain(host) for host in hosts} == hosts


def test_what_is_and_is_not_a_share(space):
    texts = [
        "no link", "cut https://t.co/…", "me https://twitter.com/x/status/2/photo/1", "https://t.co/abcdefghij.",
        "(https://a.example/1) and http://www.a.example/1#x",
    ]  # fmt: skip
    rows = [{"post_id": n, "account_id": "a", "posted_at": 1553509237, "text": text} for n, text in enumerate(texts)]
    assert space.read("p.csv", rows, platform="twitter").rows("select post_id, url, domain from url_shares order by 1") == [
        ("3", "t.co/abcdefghij", None), ("4", "a.example/1", "a.example"),
    ]  # fmt: skip
