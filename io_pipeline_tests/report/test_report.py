"""A collection without labels, whose names and posts are hostile, through every way of reading its scores."""

import csv

import networkx as nx
import pytest

import io_pipeline
from io_pipeline_tests.browser import needs_browser
from io_pipeline_tests.report.reader import open_reader
from io_pipeline_tests.workspace import Workspace

TEXT = "</script><img src=x onerror=\"document.title='hacked'\"> \x1b[31m & more"
TEAM = ["=cmd|'/c calc'!A1", "<b>bold</b>", "plain"]


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    space, start = Workspace(tmp_path_factory.mktemp("report")), 1551781237
    rows = [
        {"account_id": name, "account_name": f"@{name}\x02\u202e", "posted_at": start + day * 40_000 + 3 * place, "text": TEXT,
         "urls": f'https://a.example/{day}"><i>x javascript:alert(1)'}
        for day in range(20)
        for place, name in enumerate(TEAM)
    ]  # fmt: skip
    rows += [
        {"account_id": f"u{n % 60}", "posted_at": start + 997 * n, "text": "", "urls": f"https://b.example/{n}"}
        for n in range(900)
    ]
    space.cli(
        "add",
        "new",
        space.write("p.jsonl", [*rows, {"account_id": "x", "posted_at": "<u>never</u>"}]),
        "--role",
        "unlabelled",
    )
    assert "coordination, not attribution" in space.cli("run")
    assert space.cli("report") == f"{space.home.reports / 'report.html'}\n"
    return space


def test_views_and_python(space):
    home = io_pipeline.open_home(space.home.root)
    assert sorted(
        home.sql("select account_id from account_scores where flagged and cluster = ?", [1])["account_id"]
    ) == sorted(TEAM)
    assert len(home.view("account_scores")) == 63 and home.view("clusters")["accounts"].tolist() == [3]
    evidence = home.explain("plain", TEAM[0])
    assert evidence.co_shares["gap_seconds"].tolist() == [-6] * 20 and set(evidence.co_shares["text"]) == {TEXT}
    assert evidence.ties[["co_shares", "within_seconds"]].to_numpy().tolist() == [[20, 10]]
    assert all(home.view(name) is not None for name in home.views)


def test_explain(space):
    printed = space.cli("explain", "plain")
    assert "on 20 occasions" in printed and "a.example/0" in printed and "\x1b" not in printed
    assert "shared nothing within a day" in space.cli("explain", "plain", "u1")
    assert "No scored account" in space.cli("explain", "nobody", status=1)


def test_exports_keep_text_as_text(space):
    with (space.home.reports / "scores.csv").open(newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'" + TEAM[0] in cells and not any(cell.startswith(("=", "@", "+", "-")) for cell in cells)
    graph = nx.read_graphml(space.home.reports / "network.graphml")
    assert sorted(nx.get_node_attributes(graph, "account_id").values()) == sorted(TEAM) and len(graph.edges) == 3


@needs_browser
def test_text_stays_text_on_every_page(space):
    with open_reader() as reader:

        def check():
            assert "hacked" not in reader.browser.title and not reader.found("b, i, u, blockquote img")
            links = {link.get_dom_attribute("href") for link in reader.found("main a")}
            assert all(link.startswith(("#", "https://a.example/")) for link in links)

        assert all(words in reader.open(space).text for words in ("lead for review, not proof", "unreadable time"))
        check()
        reader.follow("Cluster 1")
        check()
        reader.click("#verdict-overt")
        reader.follow("<b>bold</b>")
        assert reader.texts("#page h1") == ["@<b>bold</b>\x02[U+202E]"] and reader.texts("#page blockquote")[0] == TEXT
        check()
        saved = reader.save_verdicts(space.folder)
        check()
        assert reader.browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert "3 account(s) as overt" in space.cli("mark", "--file", saved)
    assert f'"\'{TEAM[0]}"' in saved.read_text()
    space.home.verdicts_file.unlink()
