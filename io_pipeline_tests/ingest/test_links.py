"""One link, one identity. ural, the field's library, is the second opinion, and each difference from it has its reason."""

from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ural import normalize_url

from io_pipeline.ingest.domains import registered_domain
from io_pipeline.ingest.links import canonical_links
from io_pipeline.lake.database import Database

STORY = "https://news.example/2020/the-long-story?id=7&p=a+b"
BARE = STORY.removeprefix("https://")
ESCAPED = quote(STORY, safe="")
THREAD = "https://www.reddit.com/r/town/comments/zz12/a_title/"

# Two links, and why ural decides otherwise where it does.
SAME = [
    (STORY, f"https://l.facebook.com/l.php?u={ESCAPED}&h=AT0", None),
    (STORY, f"https://lm.facebook.com/l.php?h=AT0&amp;u={ESCAPED}", "it unwraps before it mends &amp;"),
    (STORY, f"https://www.google.co.uk/url?q={ESCAPED}&sa=D", None),
    (STORY, f"https://www.google.com/url?sa=t&q=&url={ESCAPED}", None),
    (STORY, f"https://www.youtube.com/redirect?event=x&q={ESCAPED}", None),
    (STORY, f"https://l.facebook.com/l.php?u={quote(f'https://google.com/url?q={ESCAPED}', safe='')}", None),
    (STORY, f"https://vk.com/away.php?to={ESCAPED}&cc_key=", "it does not know the parameter `to`"),
    (STORY, f"https://twitter.com/safety/unsafe_link_warning?unsafe_link={ESCAPED}", "it does not know this page"),
    (STORY, f"https://news-example.cdn.ampproject.org/c/s/{BARE}&amp_js_v=0.1", None),
    (STORY, f"https://www.google.com/amp/s/{BARE}", "it does not know Google's AMP viewer"),
    (STORY, STORY.replace("story", "story/amp/"), None),
    (STORY, STORY.replace("news.", "m.news."), None),
    ("https://en.wikipedia.org/wiki/Weir", "https://en.m.wikipedia.org/wiki/Weir", None),
    ("https://пример.рф/мост", "http://xn--e1afmkfd.xn--p1ai/%D0%BC%D0%BE%D1%81%D1%82", None),
    ("https://facebook.com/a/posts/1", "https://m.facebook.com/a/posts/1?__cft__[0]=AZ&__tn__=R", "it keeps __cft__"),
    (THREAD, "https://redd.it/zz12", "it has no rules for Reddit"),
    (THREAD, "https://old.reddit.com/gallery/zz12", "it has no rules for Reddit"),
    (f"{THREAD}k1/?context=3", "https://reddit.com/r/town/comments/zz12/comment/k1", "it has no rules for Reddit"),
    ("https://x.com/a/status/12?s=20", "https://twitter.com/b/status/12", "it keeps the handle, which archives hash"),
    ("https://t.me/s/town/5", "https://telegram.me/town/5", "it has no rules for Telegram"),
    (
        "https://youtu.be/aB-cdefghij?t=5",
        "https://m.youtube.com/watch?v=aB-cdefghij",
        "by default it has no rules for videos",
    ),
]
DISTINCT = [
    ("https://youtube.com/embed/videoseries?list=A", "https://youtube.com/embed/videoseries?list=B", None),
    ("https://youtube.com/embed/live_stream?channel=A", "https://youtube.com/embed/live_stream?channel=B", None),
    ("https://mega.nz/#F!aaa!key", "https://mega.nz/#F!bbb!key", "it keeps a fragment only after #! or #/"),
    ("https://web.telegram.org/k/#@one", "https://web.telegram.org/k/#@two", "it keeps a fragment only after #! or #/"),
    (
        "https://web.telegram.org/a/#-1001",
        "https://web.telegram.org/a/#-1002",
        "it keeps a fragment only after #! or #/",
    ),
    (THREAD, f"{THREAD}k1/", None),
    ("https://i.redd.it/zz12", "https://redd.it/zz12", None),
    ("https://xn--bank-.example/a", "https://bank.example/a", None),
    (STORY, f"https://google.com.evil.example/url?q={ESCAPED}", "it unwraps on any site"),
    (STORY, f"https://archive.example/save?url={ESCAPED}", "it unwraps on any site"),
    ("https://shop.example/guitars", "https://shop.example/guitars/amp", "it cuts every final /amp"),
    ("https://mobile.de/a", "https://m.de/a", "it cuts these labels even from a site's own name"),
    (
        "https://a.example/?s=12",
        "https://a.example/?s=13",
        "it drops a short `s` on any site, though that may be a search",
    ),
    (
        "https://a.example/read?sid=1",
        "https://a.example/read?sid=2",
        "it takes `sid` for a session, though it may be a story",
    ),
]


@pytest.fixture(scope="module")
def canonical(tmp_path_factory):
    with Database.open("1GB", tmp_path_factory.mktemp("scratch")) as database:

        def canonical(links):
            found = {link.written: link.url for link in canonical_links(database, links)}
            return [found.get(link) for link in links]

        yield canonical


@pytest.mark.parametrize(("pairs", "is_same"), [(SAME, True), (DISTINCT, False)])
def test_identity_and_where_ural_differs(canonical, pairs, is_same):
    firsts, seconds, _ = zip(*pairs, strict=True)
    ours = zip(canonical(firsts), canonical(seconds), strict=True)
    assert [urls for urls in ours if None in urls or (urls[0] == urls[1]) != is_same] == []
    differing = {second for first, second, _ in pairs if (normalize_url(first) == normalize_url(second)) != is_same}
    assert differing == {second for _, second, reason in pairs if reason}


def test_a_canonical_url_stays_as_it_is(canonical):
    urls = canonical([link for pair in SAME + DISTINCT for link in pair[:2]])
    assert canonical(urls) == urls


@given(
    st.from_regex(r"[a-v]{2,8}\.(com|co\.uk)", fullmatch=True),
    st.from_regex(r"(/[A-Za-z0-9_-]{1,6}){1,3}", fullmatch=True),
    st.integers(0, 999),
)
def test_disguises_do_not_change_a_link_but_content_does(canonical, host, path, number):
    plain = f"{host}{path}?id={number}"
    disguised = [
        f"http://{plain}", f"HTTPS://WWW.{host.upper()}:443{path}?id={number}", f"https://{plain}#top",
        f"http://{host}:80{path}/?utm_source=x&amp;id={number}&fbclid=1",
    ]  # fmt: skip
    assert canonical(disguised) == [plain] * 4
    others = [
        f"http://{host}{path}Aa",
        f"http://{host}{path}aa",
        f"http://{plain}1",
        f"http://{host}:8080{path}",
        f"http://{plain}#!/a",
    ]
    assert len({plain, *canonical(others)} - {None}) == 6


def test_youtube_links_and_cut_off_links(canonical):
    videos = ["https://youtu.be/aB-cdefghij?t=5", "https://m.youtube.com/watch?feature=share&v=aB-cdefghij"]
    assert canonical(videos) == ["youtube.com/watch?v=aB-cdefghij"] * 2
    assert canonical(["https://t.co/…", "https://t.co/ab…", "https://t.co/", "", "nan", "3.14"]) == [None] * 6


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


def test_a_decimal_in_any_script_is_no_link(canonical):
    assert canonical(["\u0663.\u0661\u0664", "пример.рф"]) == [None, "пример.рф"]
