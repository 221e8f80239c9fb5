"""What `add` proposes, refuses and shows."""

import re
import shlex

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = [
    {"user_agent": "Mozilla/5.0", "retweeted_user": "dee", "user_verified": "false", "Author's name": f"ana{n}", "time_zone_note": "none",
     "collected_at": "2022-01-01 00:00", "date posted": f"2021-04-24 10:00:0{n}Z", "note": "", "words": "hello",
     "links": [{"url": f"https://a.example/{n}", "label": "a", "tags": [{"word": "x"}, {"word": "y"}]}]}
    for n in range(3)
]  # fmt: skip
MAPPED = ["--column", "account_id=Author's name", "--column", "posted_at=date posted"]


def add(space, path, *options, status=0):
    return space.cli("add", "c", path, "--role", "io", *options, status=status)


def test_a_hint_names_only_columns_that_fit_and_can_be_pasted(space):
    path = space.write("p.csv", ROWS)
    hint = add(space, path, status=1)
    options = [word for option in re.findall(r"--column .*?(?= \()", hint) for word in shlex.split(option)]
    assert options == MAPPED and "(ana0, ana1)" in hint
    shown = add(space, path, *options)
    assert re.search(r"other +ana0 +2021-04-24 10:00:00", shown) and "no zone" not in shown


def test_without_a_fitting_column_nothing_is_proposed(space):
    hint = add(space, space.write("p.csv", "user,date\n,soon\n,later\n"), status=1)
    assert "=user" not in hint and "=date" not in hint and "date: soon, later" in hint


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ("urls=links", "Name the field in them: --column urls=links.url (['https://a.example/0']"),
        ("text=links.label", "takes one value"),
        ("urls=words", "gives no row a value for urls"),
        ("text=note", "gives no row a value for text"),
        ("like_count=words", "gives no row a value for like_count"),
    ],
)
def test_a_useless_mapping_is_refused(space, mapping, message):
    assert message in add(space, space.write("p.jsonl", ROWS), *MAPPED, "--column", mapping, status=1)
    assert not space.home.root.exists()


@pytest.mark.parametrize("name", ["p.jsonl", "p.parquet"])
def test_a_path_reaches_into_lists(space, name):
    path = space.write(name, ROWS)
    if name.endswith("parquet"):
        pq.write_table(pa.Table.from_pylist(ROWS), path)
    add(space, path, *MAPPED, "--column", "urls=links.url", "--column", "hashtags=links.tags.word")
    assert space.build().column("select url from url_shares order by 1") == [f"a.example/{n}" for n in range(3)]
    assert space.column("select distinct hashtags from posts") == [["x", "y"]]


def test_a_file_without_a_readable_row_fails_however_small(space):
    path = space.write("p.csv", "account_id,posted_at\na,soon\n")
    assert "1 of 1 rows cannot be read" in add(space, path, status=1)
    space.add("c", path)
    assert "1 of 1 rows cannot be read" in space.cli("run", "tables", status=1)


def test_a_column_of_zones_is_neither_used_nor_ignored_unasked(space):
    path = space.write("p.csv", "account_id,posted_at,timezone\na,2021-04-24 12:00:10,+0200\n")
    assert "--column utc_offset=timezone (+0200)" in add(space, path, status=1)
    assert "name a place" in add(space, path, "--timezone", "IST", status=1)
    assert "2021-04-24 10:00:10" in add(space, path, "--column", "utc_offset=timezone")
    assert "read as UTC" in space.cli(
        "add", "d", space.write("d.csv", "account_id,posted_at\na,2021-04-24 12:00\n"), "--role", "io"
    )


def test_a_mapping_may_repeat_what_a_format_reads_but_not_change_it(space):
    links = [{"url": "https://a.example/1", "tcourl": "https://t.co/abcdefghij"}]
    tweet = {
        "id": 1,
        "date": "2021-04-24T10:00:10Z",
        "user": {"id": 2, "username": "ana"},
        "rawContent": "x",
        "links": links,
    }
    path = space.write("p.jsonl", [tweet])
    for theirs in ("links", "links.tcourl"):
        assert "Leave it out" in add(space, path, "--column", f"urls={theirs}", status=1)
    assert "https://a.example/1" in add(space, path, "--column", "urls=links.url")
