import pytest

import io_pipeline
from io_pipeline.errors import UserError
from io_pipeline.lake.verdicts import read_verdicts
from io_pipeline_tests.inputs import cells_of

BIG_ID = "1120000000000000123"


@pytest.fixture
def space(space):
    names = {
        "1": "Ann",
        "2": "bob",
        "6": "Jos\u00e9",
        "3": "twin",
        "4": "Twin",
        BIG_ID: "cy",
        "=x,#": "dee",
        "#5": "eve",
    }
    rows = [{"account_id": one, "account_name": name, "posted_at": "2019-01-01 10:00"} for one, name in names.items()]
    space.add("c", space.write("p.csv", rows), role="unlabelled", platform="twitter")
    return space


def verdicts(space):
    cells_of(space.lake(), "account_scores")
    return dict(space.rows("select account_id, verdict from account_scores where verdict is not null"))


def test_verdicts_are_given_by_id_or_name_changed_and_withdrawn(space):
    space.cli("mark", "1", "--as", "io", "@BOB", "dee", "#5", "--note", '=1+1, "so"\nand more')
    assert verdicts(space) == {"1": "io", "2": "io", "=x,#": "io", "#5": "io"}
    assert '"=' not in space.home.verdicts_file.read_text()
    space.cli("mark", "ann", "--as", "overt")
    space.cli("mark", "2", "#5", "--as", "unknown")
    assert verdicts(space) == {"1": "overt", "=x,#": "io"}
    assert space.rows(
        "select account_id, flagged, score from account_scores where verdict is not null order by rank"
    ) == [
        ("=x,#", True, 1),
        ("1", False, 0),
    ]
    assert 'It is marked overt: =1+1, "so" and more' in space.cli("explain", "ann")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"\ufeff@ann\r\n{BIG_ID}\r\n\r\n", {"1": "io", BIG_ID: "io"}),
        ("Screen Name;Seen\nbob;May\n", {"2": "io"}),
        ("jose\u0301\n", {"6": "io"}),
        ("rank,account_id\n1,2.0\n", {"2": "io"}),
    ],
)
def test_a_list_or_table_as_people_save_it(space, content, expected):
    space.cli("mark", "--file", space.write("list.csv", content), "--as", "io")
    assert verdicts(space) == expected


def test_a_table_may_bring_its_own_verdicts_and_notes(space):
    space.cli("mark", "--file", space.write("t.tsv", "account_id\tVerdict\tnote\n1\tIO\twhy\n2\torganic\t\n3\t\t\n"))
    assert verdicts(space) == {"1": "io", "2": "organic"}
    assert [row["note"] for row in read_verdicts(space.home)] == ["why", ""]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("1\nnobody\n", "the id or name nobody"),
        ("twin\n", "3 on twitter or 4 on twitter"),
        ("1.12E+18\n", "rounded ids"),
        ("account_id,verdict\n1,organic\n", "--as says io"),
        ("account_id,verdict\n1,bad\n", "the verdict 'bad'"),
        ("a,b\n1,2\n", "several columns"),
        ("", "lists no accounts"),
    ],
)
def test_a_fault_is_named_and_changes_nothing(space, content, words):
    space.cli("mark", "bob", "--as", "organic")
    before = space.snapshot()
    assert words in space.cli("mark", "--file", space.write("list.csv", content), "--as", "io", status=1)
    assert space.snapshot() == before


def test_the_file_can_be_edited_and_outlives_a_removal(space):
    space.write("home/verdicts.csv", "# mine\naccount_id;verdict;who\n@Ann;IO;me\ngone;organic;\n")
    space.cli("mark", "bob", "--as", "organic")
    assert all(words in space.home.verdicts_file.read_text() for words in ("# mine", '"me"', "gone"))
    assert "1 verdict(s) name no account of a collection, such as gone" in space.cli("run", "scores")
    assert "verdicts are kept" in space.cli("remove", "c")
    assert not list(space.home.root.rglob("verdict_model.npz"))
    space.add("again", space.folder / "p.csv", role="unlabelled", platform="twitter")
    assert verdicts(space) == {"1": "io", "2": "organic"}

    space.write("home/verdicts.csv", "account_id,verdict\n1,io\nann,organic\n")
    with pytest.raises(UserError, match="calls 1 both io and organic"):
        verdicts(space)


def test_from_python(space):
    home = io_pipeline.open_home(space.home.root)
    home.mark(1, "io")
    home.mark(["bob", BIG_ID], "organic", note="a shop")
    with pytest.raises(UserError, match="no verdict 'bot'"):
        home.mark("ann", "bot")
    home.run("scores")
    assert home.view("account_scores")["verdict"].value_counts().to_dict() == {"organic": 2, "io": 1}
    assert space.result("scores")["summary"]["rows"][0][3:6] == ["8", "3", "0"]
    home.mark("dee", "io")
    assert "scores: stale" in space.cli("status")
