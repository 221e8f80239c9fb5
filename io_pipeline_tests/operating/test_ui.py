"""The real servers, driven by a browser, on real dumps and with the sensor off. Each test goes on from the one before."""

import csv
import json
import shutil
import socket
from urllib.parse import quote

import pytest

from io_pipeline.lake.months import months_between
from io_pipeline.tracking.store import open_client
from io_pipeline_tests.browser import needs_browser, open_browser
from io_pipeline_tests.operating.servers import wait_for
from io_pipeline_tests.operating.ui import LOCATION, serving
from io_pipeline_tests.workspace import REAL_DATA, Workspace, needs_real_data

SETTINGS = """
inclusion: {min_posts: 5, min_url_shares: 0, min_active_months: 0, min_domains: 0, min_co_urls: 0, min_neighbours: 0}
graph: {models: lr, seeds: 0, modes: joint, encodings: network}
"""
CONGRESS = {"account_id": "user_id", "post_id": "id", "posted_at": "time"}
WITH_CELLS = ("posts", "url_shares", "domain_counts", "account_activity")


def test_a_busy_port_is_named(space):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} is busy" in space.cli("ui", "--port", port, status=1)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Workspace(tmp_path_factory.mktemp("ui"))
    for name in ("iran", "russia"):
        shutil.copytree(REAL_DATA / "takedowns" / name, home.folder / name, copy_function=shutil.copyfile)
        (home.folder / name).chmod(0o755)
    home.write("home/settings.yaml", SETTINGS)
    return home


@pytest.fixture(scope="module")
def ui(home):
    with open_browser() as browser, serving(home, browser) as ui:
        ui.stop_sensor()
        yield ui


def months_in_dumps(folder):
    months = set()
    for path in folder.glob("*tweets*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            months |= {row["tweet_time"][:7] for row in csv.DictReader(file)}
    return months


def months_built(home, table, campaign):
    return [cell.folder.name[6:] for cell in home.lake().cells(table, "month=*", campaign=campaign)]


def unsynced(ui):
    return {name for name, node in ui.assets().items() if node["staleStatus"] == "STALE"}


@needs_browser
@needs_real_data
class TestWithTheSensorOff:
    def test_a_backfill_from_a_jobs_page_builds_every_selected_cell(self, home, ui):
        for name in ("iran", "russia"):
            home.cli("add", name, home.folder / name, "--role", "io")
        wait_for(lambda: ui.offered().get("campaign") == ["iran", "russia"])
        ui.backfill(f"/locations/{LOCATION}/jobs/tables", "2013-09", "2019-04")
        assert home.column("select count(*) from url_shares where campaign = 'iran'") == [530]
        selected = months_between("2013-09", "2019-04")
        for name in ("iran", "russia"):
            held = sorted(months_in_dumps(home.folder / name) & set(selected))
            assert all(months_built(home, table, name) == held for table in WITH_CELLS[1:])
        assert all(ui.assets()[name]["partitionStats"]["numMaterialized"] >= 2 * len(selected) for name in WITH_CELLS)
        assert ui.page_has(
            f"{ui.dagster}/assets/dump_files?view=partitions&partition=iran", "62, from 2013-09 to 2019-04", "3088"
        )

    def test_a_backfill_from_an_assets_page_offers_a_new_campaigns_months(self, home, ui):
        wait_for(lambda: ui.offered().get("month") == months_between("2013-09", "2019-12"))
        home.add("congress", REAL_DATA / "congress", role="control", platform="twitter", columns=CONGRESS)
        wait_for(lambda: "2020-09" in ui.offered().get("month", []) and "congress" in ui.offered()["campaign"])
        ui.backfill("/assets/co_url_histograms", "2019-01", "2020-09")
        held = home.column("select distinct month from posts where month >= '2019-01' order by 1")
        assert [cell.folder.name[6:] for cell in home.lake().cells("co_url_histograms", "month=*")] == held
        [pairs] = home.column("select count(*) from co_url_histograms where lead_campaign = 'congress'")
        assert ui.rows("co_url_histograms", "congress|2020-09") == pairs > 0
        ui.page_has(
            f"{ui.dagster}/assets/co_url_histograms?view=partitions&partition=congress|2020-09", "Show Markdown"
        )
        ui.browser.execute_script("arguments[0].click()", ui.find("//*[text()='[Show Markdown]']"))
        assert wait_for(lambda: ui.find("//img[@alt='plot']").get_property("naturalWidth"), 20)

    def test_the_graph_study_runs_twice_and_is_compared_in_mlflow(self, home, ui):
        for gamma in (0.3, 2):
            ui.launch("graph", {"graph": {"gamma_max": gamma}})
        wait_for(lambda: all(run["status"] in ("SUCCESS", "FAILURE") for run in ui.runs()))
        assert {run["status"] for run in ui.runs()} == {"SUCCESS"}
        assert ui.page_has(f"{ui.dagster}/assets/graph_study", "mlflow_run", ui.mlflow, "--set graph.gamma_max=")
        client = open_client(home.lake())
        experiment = client.get_experiment_by_name("graph").experiment_id
        runs = [run.info.run_id for run in client.search_runs([experiment], "params.task = 'A1'")]
        compare = (
            f"{ui.mlflow}/#/compare-runs?runs={quote(json.dumps(runs))}&experiments={quote(json.dumps([experiment]))}"
        )
        assert len(runs) == 2 and ui.page_has(compare, "Comparing 2 Runs", "gamma_max", "0.3", "test_auc")

    def test_a_built_home_looks_complete_and_job_pages_list_the_command_lines_runs(self, home, ui):
        home.add(
            "new",
            home.write("new/p.csv", [{"account_id": n, "posted_at": "2019-01-10 10:00"} for n in range(9)]).parent,
            role="unlabelled",
        )
        printed = home.cli("run", "coordination", "graph", "scores", "--set", "scores.use_labels=false")
        assert f"{ui.mlflow}/#/experiments" in printed
        complete = dict.fromkeys(("numMaterialized", "numPartitions"), 4 * len(months_between("2013-09", "2020-09")))
        wait_for(
            lambda: all(
                ui.assets().get(name, {}).get("partitionStats") == complete
                for name in (*WITH_CELLS, "co_url_histograms")
            )
        )
        wait_for(lambda: not unsynced(ui) and ui.rows("account_scores") == 9)
        assert ui.page_has(f"{ui.dagster}/locations/{LOCATION}/jobs/tables", "100% filled")
        assert ui.page_has(f"{ui.dagster}/locations/{LOCATION}/jobs/scores/runs", "Success")

    def test_an_edit_and_a_setting_make_the_same_things_stale_as_in_status(self, home, ui):
        home.write("new/p.csv", [{"account_id": n, "posted_at": "2019-02-10 10:00"} for n in range(7)])
        scoring = {
            "account_traces",
            "account_terms",
            "verdicts",
            "labelled_scores",
            "known_operators",
            "account_ties",
            "cluster_facts",
            "paired_shares",
            "ranked_accounts",
            "account_scores",
            "scores_study",
        }
        wait_for(lambda: unsynced(ui) == scoring | {"censored_edges"})
        assert [line.split(":")[0] for line in home.cli("status").splitlines() if ": stale" in line] == [
            "coordination",
            "scores",
        ]
        assert (ui.cell_state("url_shares", "new|2019-01"), ui.cell_state("url_shares", "iran|2019-01")) == (
            "STALE",
            "FRESH",
        )
        wait_for(lambda: "files or options changed" in ui.failed_checks("posts"))

        home.cli("run", "coordination", "scores", "--set", "scores.use_labels=false")
        wait_for(lambda: not unsynced(ui) and ui.rows("posts", "new|2019-01") == 0 and not ui.failed_checks("posts"))
        assert ui.rows("posts", "new|2019-02") == 7 and ui.cell_state("url_shares", "new|2019-02") == "FRESH"

        home.home.settings_file.write_text(SETTINGS.replace("seeds: 0", "seeds: 1"))
        wait_for(lambda: unsynced(ui) == {"graph_study"})
        assert "graph: stale: its settings changed" in home.cli("status")
        home.home.settings_file.write_text(SETTINGS)
        wait_for(lambda: not unsynced(ui))

    def test_a_missing_folder_shows_and_a_removed_campaign_goes(self, home, ui):
        shutil.rmtree(home.folder / "new")
        wait_for(lambda: str(home.folder / "new/p.csv") in ui.failed_checks("dump_files"))
        assert ui.rows("posts", "new|2019-02") == 7
        home.cli("remove", "new")
        wait_for(
            lambda: "new" not in ui.offered()["campaign"] and ui.assets()["account_scores"]["staleStatus"] == "MISSING"
        )
        wait_for(lambda: ui.rows("posts", "new|2019-02") is None and ui.rows("posts", "congress|2020-09") == 23_078)
        home.add("nowhere", home.folder / "nowhere")
        wait_for(lambda: "No such file or folder" in ui.failed_checks("dump_files"))
        assert not (home.home.root / "watcher-ui.log").exists() or not (home.home.root / "watcher-ui.log").read_text()
