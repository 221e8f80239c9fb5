"""Zones, times in two columns, day numbers and workbooks."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from io_pipeline.errors import UserError
from io_pipeline.ingest.times import ZONE_NAMES

SUMMER = datetime(2021, 7, 24, 10, 0, 10)
WINTER = datetime(2021, 1, 24, 10, 0, 10)


def local(moment, zone):
    return moment.replace(tzinfo=UTC).astimezone(ZoneInfo(zone))


def times_of(space, rows, **options):
    rows = [
        {"account_id": f"a{number:03}", **({"posted_at": row} if isinstance(row, str) else row)}
        for number, row in enumerate(rows)
    ]
    return space.read("p.csv", rows, **options).column("select posted_at from posts order by account_id")


def test_abbreviations_agree_with_the_time_zone_database(space):
    zones = """Europe/Berlin Europe/London Europe/Lisbon Europe/Athens America/New_York America/Denver America/Los_Angeles
        America/Chicago America/Anchorage Pacific/Honolulu Asia/Jerusalem Asia/Karachi Asia/Jakarta Asia/Makassar Asia/Jayapura
        Asia/Hong_Kong Asia/Tokyo Asia/Seoul Australia/Perth Australia/Adelaide Australia/Sydney Pacific/Auckland Africa/Lagos
        Africa/Nairobi Africa/Maputo Africa/Johannesburg Europe/Moscow""".split()  # noqa: SIM905
    moments = [
        (moment, local(moment, zone)) for zone in zones for moment in (SUMMER, WINTER, SUMMER.replace(year=2013))
    ]
    forms = ["%Y-%m-%d %H:%M:%S %Z", "%a %b %d %H:%M:%S %Z %Y", "%B %d, %Y %I:%M:%S %p (%Z)"]
    written = [there.strftime(form) for _, there in moments for form in forms]
    assert times_of(space, written) == [moment for moment, _ in moments for _ in forms]
    assert len(ZONE_NAMES.keys() & {there.tzname() for _, there in moments}) > 30


def test_an_ambiguous_abbreviation_is_refused_until_something_settles_it(space):
    written = "2021-07-24 15:30:10 IST"
    for options in ({}, {"timezone": "UTC"}):
        with pytest.raises(UserError, match=r"IST, which names several zones.*--timezone Asia/Kolkata"):
            times_of(space, [written], **options)
    assert times_of(space, [written], timezone="Asia/Kolkata") == [SUMMER]
    assert times_of(space, [{"posted_at": written, "utc_offset": "+0530"}]) == [SUMMER]


def test_timezone_is_only_for_times_that_name_none(space):
    written = ["2021-07-24 06:00:10", "1/24/2021 5:00:10 AM", "2021-07-24T10:00:10Z", "2021-07-24 12:00:10+02:00",
               "2021-07-24 12:00:10 GMT+2", "2021-07-24 12:00:10 CEST", "1627120810", "44401.2501157407", "2021-07-24"]  # fmt: skip
    expected = [SUMMER, WINTER, *[SUMMER] * 6, datetime(2021, 7, 24)]
    assert times_of(space, written, timezone="america/new_york") == expected
    takedown = [{"tweetid": 1, "userid": "a", "tweet_time": "2021-07-24 10:00"}]
    assert space.read("t.csv", takedown, timezone="UTC-4").column("select hour(posted_at) from posts") == [10]


def test_times_in_several_columns(space):
    offsets = {
        "+0530": "15:30:10",
        "-04:00": "06:00:10",
        "2": "12:00:10",
        "UTC+5:45": "3:45:10 PM",
        "Asia/Tokyo": "19:00:10",
        "EDT": "6:00:10",
    }
    rows = [{"posted_at": "2021-07-24", "time": clock, "utc_offset": offset} for offset, clock in offsets.items()]
    rows += [{"posted_at": "44401", "time": "0.416782407"}, {"posted_at": "24.07.2021 00:00:00", "time": "10:00:10"}]
    unreadable = [{"posted_at": "2021-07-24 10:00", "utc_offset": offset} for offset in ("330", "Mars/Base")]
    assert times_of(space, rows + unreadable) == [SUMMER] * len(rows)
    assert space.column("select reason from rejected_rows order by line") == [
        "unknown time zone: 330",
        "unknown time zone: Mars/Base",
    ]


def test_a_workbook_with_a_title_notes_and_two_sheets_of_posts(space):
    book = openpyxl.Workbook()
    book.active.append(["Collected for a story"])
    header = ["Account ID", "posted_at", "time", "post_id", "text"]
    first, second = book.create_sheet(), book.create_sheet()
    for row in (
        [],
        ["Posts"],
        header,
        [12, SUMMER - timedelta(milliseconds=1), None, 1385896336552886273, "two\nlines"],
        [],
        ["b", "never"],
    ):
        first.append(row)
    for row in (header[::-1], [2.5, 7, time(10, 0, 10), SUMMER.date(), "007"]):
        second.append(row)
    book.save(path := space.folder / "posts.xlsx")
    space.add("c", path)
    assert space.build().rows("select account_id, posted_at, post_id, text from posts order by 1") == [
        ("007", SUMMER, "7", "2.5"),
        ("12", SUMMER, "1.38589633655289e+18", "two\nlines"),
    ]
    assert space.counts() == {"read": 4, "kept": 2, "non_post": 1, "rejected": 1}
    assert space.column("select line from rejected_rows") == [6]
    second.append(["", 8, None, SUMMER, 1385896336552886273])
    book.save(path)
    with pytest.raises(UserError, match="rounded account ids"):
        space.build()
    assert "cannot be read as a workbook" in space.cli(
        "add", "d", space.write("d.xlsx", "a,b\n"), "--role", "io", status=1
    )
