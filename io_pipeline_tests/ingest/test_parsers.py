"""The list, time and JSON parsers, against Python's own writers."""

import json
from datetime import UTC, datetime, timedelta, timezone
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from io_pipeline.ingest.json_objects import Cutter
from io_pipeline.lake.database import Database


@pytest.fixture(scope="module")
def sql(tmp_path_factory):
    with Database.open("1GB", tmp_path_factory.mktemp("scratch")) as database:
        yield database.connection


def apply(sql, expression, values):
    return [
        value for (value,) in sql.execute(f"select {expression} from unnest($1::varchar[]) t(raw)", [values]).fetchall()
    ]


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


def test_bare_lists_split_on_commas_and_bars(sql):
    lists = {"a,b|c; d": ["a", "b", "c", "d"], "[a,b]": ["a", "b"], "ana.example,bo.example": ["ana.example", "bo.example"],
             "https://a.example/1,2|www.b.example/x|y,https://c.example": ["https://a.example/1,2", "www.b.example/x|y", "https://c.example"],
             "a.example/1|b.example/2": ["a.example/1", "b.example/2"]}  # fmt: skip
    assert apply(sql, "parse_list(raw)", list(lists)) == list(lists.values())


_VALUES = st.recursive(
    st.none() | st.integers() | st.text(' "\\[]{},:é\n', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "kids ", '"']), inner),
    max_leaves=6,
)
_TREES = st.recursive(
    st.fixed_dictionaries({"a": _VALUES}),
    lambda inner: st.builds(
        lambda a, kids, z: {"a": a, "kids": kids, "z": z}, _VALUES, st.lists(inner, max_size=3), _VALUES
    ),
)


@given(st.lists(_TREES, min_size=1, max_size=3), st.integers(1, 40), st.sampled_from([None, 1]))
def test_nested_records_are_cut_out_wherever_the_blocks_end(trees, block_size, indent):
    def records(tree, container=None):
        kids = [
            one for kid in tree.get("kids", []) for one in records(kid, {"container": {"a": tree["a"], "kids": []}})
        ]
        return [*kids, tree | ({"kids": []} if "kids" in tree else {}) | (container or {})]

    stream = json.dumps(trees, indent=indent, ensure_ascii=False).encode()
    cutter = Cutter(("kids",), needs_container=True, max_bytes=len(stream) + 1)
    found = []
    for start in range(0, len(stream), block_size):
        text, bounds, _ = cutter.cut(stream[start : start + block_size])
        found += [json.loads(text[first:end]) for first, end in pairwise(bounds)]
    assert found == [one for tree in trees for one in records(tree)] and not cutter.is_inside_a_value
