import csv
import io
import subprocess
import sys

import dagster as dg
import pytest

from io_pipeline.errors import UserError
from io_pipeline_tests.workspace import Workspace

POSTS = "account_id,posted_at,text\na,2019-01-31 23:59:50,https://a.example/1\nb,never,x\n"
LATER = "account_id,posted_at,text\nc,2019-02-01 00:00:10,https://a.example/1\n"
PAIRS = "select month, lead_campaign, lag_campaign, tau, n from co_url_histograms"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("add n missing.csv --role io", "No such file"),
        ("add n empty.csv --role io", "empty.csv is empty"),
        ("add n picture.png --role io", "no known format"),
        (
            "add n other.csv --role io",
            "no account or time column (found: user, when, body)",
        ),
        ("add n p.csv --role io --column text=body", "text=body matches no column"),
        ("add n p.csv --role io --released 2019-13", "YYYY-MM"),
        ("add n p.csv --role boss", "--role"),
        ("add n p.csv --role io --keep-accounts nobody.txt", "Cannot read"),
        ("add ../n p.csv --role io", "cannot name a campaign"),
        ("add a|b p.csv --role io", "cannot name a campaign"),
        ("run --set graph.gama_max=1", "Did you mean graph.gamma_max?"),
        ("run --set graph.k_top=many", "graph.k_top"),
        ("run grahp", "no target 'grahp'"),
        ("run --campaign n", "campaign"),
        ("remove n", "no campaign named 'n'"),
        ("sql selec", "syntax error"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_home_as_it_was(space, monkeypatch, arguments, cause):
    for name, content in {
        "empty.csv": "",
        "picture.png": b"\x89PNG\r\n\x1a\n\0\0",
        "other.csv": "user,when,body\n",
        "p.csv": POSTS,
    }.items():
        space.write(name, content)
    monkeypatch.chdir(space.folder)
    for _ in ("without a home", "with one"):
        before = space.home.root.exists(), space.snapshot()
        message = space.cli(*arguments.split(), status=1)
        assert cause in message and message.count("\n") == 1
        assert (space.home.root.exists(), space.snapshot()) == before
        space.cli("add", "first", "p.csv", "--role", "io")


def test_a_home_that_dagster_would_misplace_is_refused(tmp_path):
    with pytest.raises(UserError, match="cannot hold"):
        Workspace(tmp_path, "what?")


def test_help_imports_nothing_heavy():
    code = "import sys, io_pipeline.cli as cli; cli.build_parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"dagster", "duckdb", "pandas", "numpy", "pydantic"} & set(loaded)


def test_from_add_to_remove(tmp_path):
    space = Workspace(tmp_path, 'l\'été "h" [1] 5% #')
    space.cli("add", "007", space.write("it's [here]/p.csv", POSTS), "--role", "io")
    assert "not built" in space.cli("status")
    printed = space.cli("run")
    assert "1 row(s) were rejected" in printed and "graph cannot run: it has no control campaign" in printed
    assert "no control campaign" in space.cli("run", "graph", status=1)

    # Backfilling only the new campaign finds the pair across campaigns and the month's end.
    space.cli("add", "new", space.write("later.csv", LATER), "--role", "unlabelled")
    space.cli("run", "coordination", "--campaign", "new")
    assert space.cli("sql", PAIRS) == "month,lead_campaign,lag_campaign,tau,n\n2019-02,007,new,1,1\n"
    assert "stale" not in space.cli("status")

    with dg.DagsterInstance.from_config(str(space.home.dagster)) as instance:
        recorded = instance.get_materialized_partitions(dg.AssetKey("co_url_histograms"))
        assert recorded == {"007|2019-01", "007|2019-02", "new|2019-02"}
        runs = instance.get_runs_count()
        assert "up to date" in space.cli("run", "tables", "coordination")
        assert instance.get_runs_count() == runs > 0

    space.write("later.csv", LATER.replace("00:00:10", "00:01:10"))
    assert "stale" in space.cli("status")
    space.cli("run", "coordination")
    assert space.rows(PAIRS) == [("2019-02", "007", "new", 2, 1)]

    space.cli("remove", "007")
    assert space.rows(PAIRS) == [] and space.column("select campaign from posts") == ["new"]
    assert (tmp_path / "it's [here]/p.csv").read_text() == POSTS


def test_sql_gives_text_exactly_or_safe_for_a_spreadsheet(space):
    texts = ["=1+1", '@a "b",\nc', "plain"]
    space.read("p.csv", [{"account_id": n, "posted_at": 1553509237, "text": text} for n, text in enumerate(texts)])

    def printed(*options):
        return list(
            csv.reader(io.StringIO(space.cli("sql", *options, "select text, -1 as n from posts order by account_id")))
        )[1:]

    assert printed() == [[text, "-1"] for text in texts]
    assert printed("--spreadsheet") == [["'=1+1", "-1"], ["'" + texts[1], "-1"], ["plain", "-1"]]


def test_editing_the_registry_keeps_comments(space):
    path = space.write("p.csv", POSTS)
    space.cli("add", "one", path, "--role", "io")
    space.home.campaigns_file.write_text("# Mine\n" + space.home.campaigns_file.read_text())
    space.cli("add", "no", path, "--role", "control")
    assert "already a campaign named one" in space.cli("add", "ONE", path, "--role", "io", status=1)
    assert space.home.campaigns_file.read_text().startswith("# Mine\n") and list(space.lake().campaigns) == [
        "one",
        "no",
    ]


def test_the_demo_stays_out_of_a_home_with_real_campaigns(space):
    space.cli("add", "one", space.write("p.csv", POSTS), "--role", "io")
    assert "holds real campaigns (one)" in space.cli("demo", status=1)
