"""The servers of `io-pipeline ui`: what a user clicks, and what their pages ask."""

import json
import signal
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import quote

import psutil
import urllib3
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from io_pipeline_tests.operating.servers import free_ports, wait_for

LOCATION = "io_pipeline.definitions"
REPOSITORY = f'repositoryName: "__repository__", repositoryLocationName: "{LOCATION}"'
_ASSETS = """{assetNodes {assetKey {path} staleStatus partitionStats {numMaterialized numPartitions}
    assetChecksOrError {... on AssetChecks {checks {name executionForLatestMaterialization {status evaluation {description}}}}}}}"""


@dataclass
class Ui:
    dagster: str
    mlflow: str
    browser: object

    def ask(self, query):
        answer = urllib3.request("POST", f"{self.dagster}/graphql", json={"query": query}, retries=False).json()
        assert "errors" not in answer, answer
        return next(iter(answer["data"].values()))

    def stop_sensor(self):
        query = f'{{sensorOrError(sensorSelector: {{{REPOSITORY}, sensorName: "new_data"}}) {{... on Sensor {{sensorState {{id}}}}}}}}'
        sensor = wait_for(lambda: self.ask(query))
        self.ask(f'mutation {{stopSensor(id: "{sensor["sensorState"]["id"]}") {{__typename}}}}')

    def assets(self):
        return {node["assetKey"]["path"][0]: node for node in self.ask(_ASSETS)}

    def asset(self, name, fields):
        return self.ask(f'{{assetNodeOrError(assetKey: {{path: ["{name}"]}}) {{... on AssetNode {{{fields}}}}}}}')

    def offered(self):
        """The campaigns and months that can be chosen."""
        dimensions = self.asset("posts", "partitionKeysByDimension {name partitionKeys}").get(
            "partitionKeysByDimension", []
        )
        return {one["name"]: one["partitionKeys"] for one in dimensions}

    def cell_state(self, name, partition):
        return self.asset(name, f'staleStatus(partition: "{partition}")').get("staleStatus")

    def rows(self, name, partition=None):
        chosen = f', partitions: ["{partition}"]' if partition else ""
        events = self.asset(
            name,
            f"assetMaterializations(limit: 1{chosen}) {{metadataEntries {{label ... on IntMetadataEntry {{intValue}}}}}}",
        )
        entries = [entry for event in events.get("assetMaterializations", []) for entry in event["metadataEntries"]]
        return next((entry["intValue"] for entry in entries if entry["label"].endswith("row_count")), None)

    def failed_checks(self, name):
        checks = self.assets()[name]["assetChecksOrError"]["checks"]
        results = [check["executionForLatestMaterialization"] for check in checks]
        return " ".join(one["evaluation"]["description"] for one in results if one and one["status"] == "FAILED")

    def runs(self):
        return self.ask("{runsOrError {... on Runs {results {status jobName}}}}")["results"]

    def backfills(self):
        return self.ask("{partitionBackfillsOrError {... on PartitionBackfills {results {status}}}}")["results"]

    def page_has(self, address, *words):
        def has_words():
            return all(word in self.browser.find_element(By.TAG_NAME, "body").text for word in words)

        def shows_them():
            # A page asks for its figures again only after a minute.
            self.browser.get("about:blank")
            self.browser.get(address)
            return wait_for(has_words, 15)

        return wait_for(shows_them, 60)

    def find(self, path):
        return wait_for(lambda: self.browser.find_elements(By.XPATH, path), 60)[0]

    def click(self, label):
        self.browser.execute_script(
            "arguments[0].click()", self.find(f"//button[starts-with(., '{label}') and not(@disabled)]")
        )

    def backfill(self, page, first, last):
        """Of all campaigns, through the page's Materialize button."""
        before = len(self.backfills())
        self.browser.get(self.dagster + page)
        self.click("Materialize")
        if self.find("//button[. = 'Confirm' or . = 'Launch backfill']").text == "Confirm":
            self.click("Confirm")
        months = self.find("//input[starts-with(@placeholder, 'ex: ')]")
        self.click("All")
        months.send_keys(Keys.CONTROL, "a")
        months.send_keys(f"[{first}...{last}]", Keys.ENTER)
        self.click("Launch backfill")
        wait_for(lambda: len(self.backfills()) > before)
        wait_for(lambda: all(one["status"] != "REQUESTED" for one in self.backfills()), 240)
        assert {one["status"] for one in self.backfills()} == {"COMPLETED_SUCCESS"}

    def launch(self, job, settings):
        config = json.dumps({"resources": {"lake": {"config": settings}}})
        self.browser.get(f"{self.dagster}/locations/{LOCATION}/jobs/{job}/playground/setup?config={quote(config)}")
        self.click("Launch Run")
        wait_for(lambda: "/runs/" in self.browser.current_url, 60)


@contextmanager
def serving(space, browser):
    ports = free_ports(2)
    process = space.start("ui", "--port", ports[0], "--mlflow-port", ports[1])
    try:
        yield Ui(*(f"http://127.0.0.1:{port}" for port in ports), browser)
    finally:
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert wait_for(
        lambda: not [one for one in family if one.is_running() and one.status() != psutil.STATUS_ZOMBIE], 10
    )
