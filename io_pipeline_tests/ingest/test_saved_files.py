"""Files as people save them, and files that are broken."""

import time
from datetime import datetime

import pytest

from io_pipeline.errors import UserError
from io_pipeline.ingest import dumps, sources
from io_pipeline_tests.workspace import as_csv

ROWS = [
    {"account_id": "007", "posted_at": "2019-03-25 10:20:37", "text": 'two\nlines; "quoted", é https://a.example/1'},
    {"account_id": "b", "posted_at": "2019-04-02 00:00:01", "text": "=1+1"},
]
CLEAN = as_csv(ROWS, lineterminator="\n")
EXPECTED = [("007", datetime(2019, 3, 25, 10, 20, 37), ROWS[0]["text"]), ("b", datetime(2019, 4, 2, 0, 0, 1), "=1+1")]
QUERY = "select account_id, posted_at, text from posts order by 1"


def with_times(*times):
    return as_csv([{**row, "posted_at": when} for row, when in zip(ROWS, times, strict=True)])


SAVED = {
    "semicolons": as_csv(ROWS, delimiter=";"),
    "tabs": as_csv(ROWS, delimiter="\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "header case and spaces": CLEAN.replace("account_id,posted_at,text", "Account ID, Posted At ,TEXT"),
    "index column": as_csv([{"": number, **row} for number, row in enumerate(ROWS)]),
    "blank rows": CLEAN.replace("\nb,", "\n\n,,\nb,") + ",,\n",
    "title": "Export of posts,,\n\n" + CLEAN,
    "no last line break": CLEAN.rstrip(),
    "offsets": with_times("2019-03-25T12:20:37+02:00", "2019-04-01T19:00:01-0500"),
    "epoch": with_times("1553509237", "1554163201000"),
    "Twitter's dates": with_times("Mon Mar 25 10:20:37 +0000 2019", "Tue Apr 02 00:00:01 +0000 2019"),
    "day first": with_times("25/03/2019 10:20:37", "02/04/2019 00:00:01"),
    "month first": with_times("3/25/19 10:20:37 AM", "4/2/19 12:00:01 AM"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_saved_file_reads_like_the_clean_one(space, way):
    assert space.read("p.csv", SAVED[way]).rows(QUERY) == EXPECTED
    assert space.counts() == {"read": 2, "kept": 2}


def test_times_without_a_zone_are_utc_on_any_machine(space):
    space.add("c", space.write("p.csv", CLEAN))
    far_east = {**space.environment, "TZ": "Asia/Tokyo"}
    assert space.start("run", "tables", env=far_east).wait() == 0
    assert space.rows(QUERY) == EXPECTED


def test_dates_that_fit_both_orders_are_refused_until_the_order_is_given(space):
    text = with_times("03/04/2019 10:00", "05/06/2019 10:00")
    with pytest.raises(UserError, match=r"both day-first and month-first.*--date-order"):
        space.read("p.csv", text)
    assert space.read("p.csv", text, date_order="day-first").column("select month from posts order by 1") == [
        "2019-04",
        "2019-06",
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(space, encoding):
    with pytest.raises(UserError, match="--encoding"):
        space.read("p.csv", CLEAN.encode(encoding))
    assert space.read("p.csv", CLEAN.encode(encoding), encoding=encoding).rows(QUERY) == EXPECTED


def test_rounded_post_ids_never_merge_posts(space):
    row = {"post_id": "8.36e+17", "account_id": "a", "posted_at": "2017-02-27 10:00", "text": "one"}
    space.read("p.csv", [row, {**row, "text": "two"}, {**row, "account_id": "b"}, row], platform="twitter")
    assert space.counts() == {"read": 4, "kept": 3, "duplicates": 1}


def test_rounded_account_ids_are_refused_with_a_column_that_would_do(space):
    with pytest.raises(UserError, match="--column account_id=screen_name"):
        space.read("p.csv", [{"account_id": "8.36E+17", "screen_name": "ann", "posted_at": "2017-02-27 10:00"}])


def test_bad_rows_are_kept_with_their_line_and_reason(space):
    space.read(
        "p.csv", CLEAN + ",2019-01-01 10:00,x\nc,soon,x\nd,2004-12-31 10:00,x\ne,2999-01-01 10:00,x\nf,2019-01-01,x,y\n"
    )
    assert space.counts() == {"read": 7, "kept": 2, "rejected": 5}
    found = space.rows("select line, split_part(reason, ':', 1) from rejected_rows where file like '%p.csv' order by 1")
    assert found == [
        (5, "no account id"),
        (6, "unreadable time"),
        (7, "time before 2005"),
        (8, "time in the future"),
        (9, "4 fields, not 3"),
    ]


@pytest.mark.parametrize("number", ["0", "2019", "366.5", "20190101"])
def test_a_small_number_is_no_time_in_1970(space, number):
    rows = [{"account_id": "a", "posted_at": when, "account_created_at": number} for when in ("2019-01-01", number)]
    space.read("p.csv", rows)
    assert space.column("select reason from rejected_rows") == [f"unreadable time: {number}"]
    assert space.column("select account_created_at from posts") == [None]


@pytest.mark.parametrize(("good", "bad", "fails"), [(10, 10, False), (300, 11, False), (100, 11, True)])
def test_a_file_fails_past_both_limits_and_leaves_the_earlier_data(space, good, bad, fails):
    space.read("p.csv", CLEAN)
    space.write(
        "p.csv", "account_id,posted_at\n" + "".join(f"{n},2019-01-01 10:00\n" for n in range(good)) + "x,never\n" * bad
    )
    if fails:
        with pytest.raises(UserError, match=r"p\.csv: 11 of 111 rows"):
            space.build()
        assert space.rows(QUERY) == EXPECTED
    else:
        assert space.build().counts() == {"read": good + bad, "kept": good, "rejected": bad}


def test_a_stray_quote_hides_no_row(space):
    lines = [
        'a,2019-01-01 10:00,"open',
        "b,2019-01-01 10:01,plain",
        'c,2019-01-01 10:02,closed"',
        "d,2019-01-01 10:03,fine",
    ]
    assert space.read("p.csv", "\n".join(["account_id,posted_at,text", *lines])).counts() == {
        "read": 4,
        "kept": 1,
        "rejected": 3,
    }


def test_a_lone_surrogate_or_nul_loses_no_post(space):
    texts = ["cut \ud83d", "nul \0 here", "whole \U0001f600"]
    space.read("p.jsonl", [{"account_id": n, "posted_at": 1553509237, "text": text} for n, text in enumerate(texts)])
    assert space.column("select text from posts order by account_id") == ["cut \ufffd", *texts[1:]]
    assert space.read("p.csv", b"account_id,posted_at,text\na,1553509237,x\0y \xed\xa0\xbd\n").column(
        "select text from posts"
    ) == ["x\0y \ufffd"]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("p.csv", 'account_id,posted_at,text\na,1553509237,"'),
        ("p.jsonl", '{"account_id": 1, "posted_at": 1553509237}\n{"text": "'),
    ],
)
def test_a_record_over_16_mb_is_refused(space, name, start):
    with pytest.raises(UserError, match="over 16 MB at line 2"):
        space.read(name, start + "x" * 17 * 2**20 + '"\n')


@pytest.mark.parametrize("name", ["p.csv", "p.jsonl"])
def test_block_boundaries_change_nothing(space, monkeypatch, name):
    monkeypatch.setattr(sources, "HEAD_BYTES", 301)
    monkeypatch.setattr(dumps, "BLOCK_BYTES", 257)
    rows = [
        {"account_id": f"{n:02d}", "posted_at": 1553509237 + n, "text": f'é\n"{n}"\n' * (1 + n % 4)} for n in range(30)
    ]
    rows[20]["posted_at"] = "never"
    space.read(name, rows)
    assert space.column("select text from posts order by account_id") == [
        row["text"] for row in rows if row is not rows[20]
    ]
    lines_before = 1 + sum(row["text"].count("\n") + 1 for row in rows[:20]) if name == "p.csv" else 20
    assert space.column("select line from rejected_rows") == [lines_before + 1]


def test_only_changed_files_are_read_again_and_a_dropped_file_takes_its_month_along(space):
    for month in (1, 2, 3):
        space.write(f"d/{month}.csv", f"account_id,posted_at\na,2019-0{month}-10 10:00\n")
    space.add("c", space.folder / "d")
    january = space.build().lake().cell("posts", campaign="c", month="2019-01").path
    written = january.stat().st_mtime_ns
    time.sleep(0.01)
    space.write("d/2.csv", "account_id,posted_at\nb,2019-02-10 10:00\n")
    (space.folder / "d/3.csv").unlink()
    space.build("ingest.drop_missing_files=true")
    assert space.rows("select month, account_id from posts order by 1") == [("2019-01", "a"), ("2019-02", "b")]
    assert january.stat().st_mtime_ns == written


def test_a_space_after_each_separator_is_no_part_of_a_value(space):
    text = (
        'account_id, posted_at, text, client\na, 1553509237, "one, ""two"",\n three", web\nb, 1553509237, plain, web \n'
    )
    assert space.read("p.csv", text).rows("select text, client from posts order by account_id") == [
        ('one, "two",\n three', "web"),
        ("plain", "web "),
    ]


def test_one_post_counts_only_up_to_a_limit(space):
    text = "x" * 49_980 + " https://a.example/a-link-that-is-cut " + "y" * 100_000
    space.read(
        "p.jsonl", [{"account_id": "a", "posted_at": 1553509237, "text": text, "hashtags": list(map(str, range(2000)))}]
    )
    assert space.rows("select text, len(hashtags) from posts") == [(text[:50_000] + "…", 1000)]
    assert space.rows("from url_shares") == [] and "first 50,000 characters" in space.cli("status")


def test_a_line_of_any_white_space_is_no_record(space):
    space.read("p.jsonl", '{"account_id": "a", "posted_at": 1553509237}\n\x0b\n\x85\n\u3000\n')
    assert space.counts() == {"read": 1, "kept": 1}
