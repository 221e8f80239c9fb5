"""The real servers, driven by a browser."""

import json
import os
import signal
import socket
from urllib.parse import quote

import psutil
import urllib3
from selenium.webdriver.common.by import By

from io_pipeline.tracking.store import open_client
from io_pipeline_tests.browser import needs_browser, open_browser
from io_pipeline_tests.operating.servers import free_ports, wait_for

SETTINGS = """
inclusion: {min_posts: 20, min_url_shares: 10, min_active_months: 1, min_domains: 1}
graph: {models: lr, seeds: 0, modes: joint, encodings: []}
"""


def test_a_busy_port_is_named(space):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} is busy" in space.cli("ui", "--port", port, status=1)


@needs_browser
def test_backfill_run_twice_and_compare(space, simulated_dumps):
    space.register([one for one in simulated_dumps[1] if one.name in ("sim-amber-1", "sim-political")])
    space.home.settings_file.write_text(SETTINGS)
    space.build(with_pairs=True)
    dagster, mlflow = (f"http://127.0.0.1:{port}" for port in free_ports(2))
    ui = space.start("ui", "--port", dagster[17:], "--mlflow-port", mlflow[17:])

    def ask(query):
        return urllib3.request("POST", f"{dagster}/graphql", json={"query": query}).json()["data"]

    def ended_runs(job, count):
        runs = ask(f'{{runsOrError(filter: {{pipelineName: "{job}"}}) {{... on Runs {{results {{status}}}}}}}}')[
            "runsOrError"
        ]["results"]
        statuses = [run["status"] for run in runs if run["status"] in ("SUCCESS", "FAILURE")]
        return len(statuses) >= count and statuses

    try:
        location = wait_for(
            lambda: ask("{repositoriesOrError {... on RepositoryConnection {nodes {location {name}}}}}")[
                "repositoriesOrError"
            ]["nodes"]
        )
        with open_browser() as browser:

            def launch(job, config, tags=()):
                options = f"config={quote(json.dumps(config))}" + "".join(
                    f"&tags[{n}][{part}]={quote(tag[part])}" for n, tag in enumerate(tags) for part in tag
                )
                browser.get(
                    f"{dagster}/locations/{location[0]['location']['name']}/jobs/{job}/playground/setup?{options}"
                )
                button = "//button[contains(., 'Launch Run') and not(@disabled)]"
                browser.execute_script(
                    "arguments[0].click()", wait_for(lambda: browser.find_elements(By.XPATH, button), 60)[0]
                )
                wait_for(lambda: "/runs/" in browser.current_url, 60)

            def page_has(address, *words):
                browser.get(address)
                return wait_for(
                    lambda: all(word in browser.find_element(By.TAG_NAME, "body").text for word in words), 60
                )

            ends = {"start": "sim-amber-1|2019-01", "end": "sim-amber-1|2019-03"}
            launch(
                "coordination",
                {},
                [{"key": f"dagster/asset_partition_range_{end}", "value": key} for end, key in ends.items()],
            )
            for gamma in (0.3, 2):
                launch("graph", {"resources": {"lake": {"config": {"graph": {"gamma_max": gamma}}}}})
            assert (
                wait_for(lambda: ended_runs("coordination", 1)) + wait_for(lambda: ended_runs("graph", 2))
                == ["SUCCESS"] * 3
            )
            assert page_has(f"{dagster}/assets/graph_study", "mlflow_run", mlflow)
            page_has(
                f"{dagster}/assets/co_url_histograms?view=partitions&partition=sim-amber-1|2019-03", "Show Markdown"
            )
            browser.execute_script(
                "arguments[0].click()", browser.find_element(By.XPATH, "//*[text()='[Show Markdown]']")
            )
            assert wait_for(
                lambda: browser.find_element(By.CSS_SELECTOR, "img[alt=plot]").get_property("naturalWidth"), 20
            )

            client = open_client(space.lake())
            experiment = client.get_experiment_by_name("graph").experiment_id
            runs = [run.info.run_id for run in client.search_runs([experiment], "params.task = 'A1'")]
            compare = (
                f"{mlflow}/#/compare-runs?runs={quote(json.dumps(runs))}&experiments={quote(json.dumps([experiment]))}"
            )
            assert len(runs) == 2 and page_has(compare, "Comparing 2 Runs", "gamma_max", "0.3", "test_auc")
    finally:
        family = psutil.Process(ui.pid).children(recursive=True)
        os.kill(ui.pid, signal.SIGINT)
        assert ui.wait(60) == 0
    assert wait_for(
        lambda: not [one for one in family if one.is_running() and one.status() != psutil.STATUS_ZOMBIE], 10
    )
