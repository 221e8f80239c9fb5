"""The report's pages, by each route that a reader takes."""

import base64
import re
import shutil

import pytest

from io_pipeline.report import page
from io_pipeline_tests.browser import needs_browser
from io_pipeline_tests.report.planted import ARABIC, TEAM, add_planted
from io_pipeline_tests.report.reader import open_reader
from io_pipeline_tests.workspace import Workspace

pytestmark = needs_browser
NAMES = [f"Name_{account}" for account in TEAM]
CLUSTER = "view=cluster&collection=planted&id=1"
ACCOUNT = "view=account&collection=planted&platform=twitter&id=t03"


@pytest.fixture(scope="module")
def reader():
    with open_reader() as reader:
        yield reader


@pytest.fixture
def copy(planted, tmp_path):
    space = Workspace(tmp_path)
    shutil.copytree(planted.home.root, space.home.root)
    return space


def test_the_first_screen_says_what_was_found(reader, planted):
    calm, found = reader.open(planted).texts(".finding")
    assert "None of its 80 accounts is flagged" in calm and "does not show that nobody is there" in calm
    assert "Of its 92 accounts, 12 are flagged" in found and "feed bots" in found and "first scoring" in found
    assert "Every flagged one is among them" in reader.text


def test_addresses_survive_reload_and_back(reader, planted):
    reader.open(planted).follow("Cluster 1 of planted")
    reader.choose("#zone", "7")
    reader.click(".network a circle")
    [name] = reader.texts("#page h1")
    reader.browser.refresh()
    assert name in NAMES and reader.texts("#page h1") == [name]
    reader.click("#page td a")
    assert reader.texts("#page h1")[0] in set(NAMES) - {name}
    reader.browser.back()
    assert reader.texts("#page h1") == [name]
    reader.browser.back()
    # 02:10 UTC.
    assert reader.found(".week div[title='Mon 9:00: 48 posts']")
    assert "no such account" in reader.open(planted, "view=account&id=nobody").text
    assert "no such cluster" in reader.open(planted, "view=cluster&collection=calm&id=1").text
    assert len(reader.open(planted, "view=accounts&page=99&sort=constructor").listed) == 172 % 25


def test_filters_combine_and_last(reader, planted):
    reader.open(planted, CLUSTER).follow("All 12 accounts")
    reader.click("#flagged")
    assert sorted(reader.listed) == NAMES
    reader.click("#flagged")
    assert sorted(reader.listed) == NAMES
    reader.browser.back()
    assert reader.found("#flagged")[0].is_selected()
    reader.click("#any-cluster")
    reader.choose("#collection", "calm")
    assert reader.listed == [] and "Nothing matches" in reader.text
    reader.click("#flagged")
    reader.click("#next")
    assert reader.texts("#position") == ["26 to 50 of 80"]


def test_search_and_sort(reader, planted):
    reader.open(planted).follow("Accounts")
    reader.type("#search", "@name_T1")
    assert sorted(reader.listed) == ["Name_t10", "Name_t11"]
    reader.click("#sort-account")
    reader.click("#sort-account")
    reader.browser.refresh()
    assert reader.listed == ["Name_t11", "Name_t10"]
    assert reader.found("#search")[0].get_attribute("value") == "@name_T1"


def test_an_account_shows_the_ties_that_it_cites_and_posts_in_order(reader, planted):
    reader.open(planted, ACCOUNT)
    cited = set(re.findall(r"Name_t\d\d|\bt\d\d\b", " ".join(reader.texts("#page li"))))
    assert cited and {f"Name_{one[-3:]}" for one in cited} <= set(reader.texts("#page td[data-column='with']"))
    times = [re.search(r"2019-\S+ \S+", one)[0] for one in reader.texts(".pair .post .caption")]
    assert times[::2] == sorted(times[::2])
    assert all(first < second for first, second in zip(times[::2], times[1::2], strict=True))
    assert "Name_t03" in reader.texts(".pair .post a")[:2]


def test_posts_read_as_they_were_written(reader, planted):
    assert "Bread & roses" in reader.open(planted, CLUSTER).text and "&amp;" not in reader.text
    [repost] = reader.found("#amplified blockquote")
    assert ARABIC in repost.text and repost.get_attribute("dir") == "rtl"
    assert reader.found("#targeted blockquote")[0].get_attribute("dir") == "ltr"


def test_a_phone_does_not_scroll_sideways(reader, planted):
    phone = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    reader.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    widths = [
        reader.open(planted, address).browser.execute_script("return document.documentElement.scrollWidth")
        for address in ("", CLUSTER, ACCOUNT, "view=accounts", "view=clusters")
    ]
    reader.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert set(widths) == {360}


def test_a_cluster_prints_as_a_few_pages(reader, planted):
    printed = base64.b64decode(reader.open(planted, CLUSTER).browser.print_page())
    assert 2 <= len(re.findall(rb"/Type /Page\b", printed)) <= 5


def test_verdicts_go_round(reader, copy):
    reader.open(copy, CLUSTER).click("#verdict-io")
    reader.open(copy, ACCOUNT).click("#verdict-organic")
    reader.type("#note", '=1+1, "my" aunt')
    reader.browser.refresh()
    copy.cli("mark", "--file", reader.save_verdicts(copy.folder))
    copy.conduct("scores").cli("report")
    verdicts = dict(copy.rows("select account_id, verdict from account_scores where verdict is not null"))
    assert verdicts == dict.fromkeys(TEAM, "io") | {"t03": "organic"}
    assert '''"'=1+1, ""my"" aunt"''' in copy.home.verdicts_file.read_text()
    assert "None is waiting" in reader.open(copy, "view=verdicts").text

    assert "marked organic" in reader.open(copy, ACCOUNT).text
    reader.click("#verdict-unknown")
    copy.cli("mark", "--file", reader.save_verdicts(copy.folder / "again"))
    assert "t03" not in copy.home.verdicts_file.read_text()


def test_no_flags_and_then_a_change(reader, space):
    add_planted(space, with_team=False).conduct("scores").cli("report")
    assert "None of its 80 accounts" in reader.open(space).text
    assert "Nothing matches" in reader.open(space, "view=clusters").text
    add_planted(space).conduct("scores").cli("report")
    assert "12 newly flagged" in reader.open(space).text
    reader.follow("See which")
    assert sorted(reader.listed) == NAMES


def test_a_full_file_keeps_the_flagged_and_says_what_it_lacks(reader, copy, monkeypatch):
    monkeypatch.setattr(page, "_DATA_BYTES", 0)
    monkeypatch.setattr(page, "_LEAST_DETAIL_BYTES", 10_000)
    copy.cli("report")
    kept, lacking = re.search(
        r"posts of (\d+) accounts. It had no room for those of (\d+)", reader.open(copy).text
    ).groups()
    assert int(kept) + int(lacking) == len(TEAM)
    reader.open(copy, "view=accounts&collection=calm").click("#page tr.account a")
    assert "no room for this account's reasons" in reader.text


def test_audit_findings_withheld_flags_and_recall(reader, space):
    for role, year in (("io", 2015), ("control", 2019), ("unlabelled", 2019)):
        rows = [
            {"account_id": f"{role}{n % 30}", "posted_at": f"{year}-01-{1 + n % 28:02} {n % 11:02}:{n % 59:02}:07",
             "text": "word " * (3 + n % 4 + 9 * (role == "io"))}
            for n in range(240)
        ]  # fmt: skip
        space.add(role, space.write(f"{role}.csv", rows), role=role, platform="twitter")
    space.conduct("scores").cli("report")
    [finding] = reader.open(space).texts(".finding")
    assert "A flag is withheld from 30" in finding and "finds 100% of the labelled IO accounts" in finding
    reader.follow("The audit found")
    assert "period" in reader.texts("#audit")[0]
    reader.click("#front tr.account a")
    assert "needs 99 controls, and there are 30" in reader.text
