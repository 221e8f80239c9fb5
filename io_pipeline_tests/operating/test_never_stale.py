import os
import random
import shutil
from pathlib import Path

import dagster as dg
import pytest

from io_pipeline.assets.launch import Launcher
from io_pipeline.definitions import build_definitions
from io_pipeline.errors import UserError
from io_pipeline.lake.home import Home
from io_pipeline.tracking.store import open_client
from io_pipeline.workflows.accounts import AccountsStudy
from io_pipeline.workflows.targets import TARGETS
from io_pipeline_tests.operating.tables import from_scratch, random_posts, tables_of
from io_pipeline_tests.workspace import Workspace

STEPS = ["add", "add file", "edit", "delete file", "role", "setting", "remove", "add"]


@pytest.mark.parametrize("seed", range(2))
def test_any_order_of_changes_gives_the_tables_of_a_fresh_build(space, seed):
    rng = random.Random(seed)
    for number, step in enumerate(["add", "add", *rng.sample(STEPS, len(STEPS))]):
        names = sorted(space.lake().campaigns)
        name = f"c{number}" if step == "add" else rng.choice(names)
        files = sorted((space.folder / name).glob("*"))
        if step in ("add", "add file") or (step == "delete file" and len(files) == 1):
            space.write(f"{name}/{number}.csv", random_posts(rng))
        if step in ("add", "role"):
            space.add(name, space.folder / name, role=rng.choice(["io", "control", "unlabelled"]), platform="twitter")
        elif step == "edit":
            space.write(rng.choice(files), random_posts(rng, rng.choice([2, 25])))
        elif step == "delete file":
            files[0].unlink()
        elif step == "setting":
            space.home.settings_file.write_text(
                f"coordination:\n  bins: {rng.randint(3, 5)}\n  edge_max_tau: 2\n  edge_min_co_urls: 2\n"
            )
        elif step == "remove":
            space.cli("remove", name)
        # Backfilling only what changed must be enough.
        if step != "remove":
            space.cli("run", "coordination", "--campaign", name)
        assert tables_of(space) == from_scratch(space, f"fresh{number}"), step


def test_the_sensor_reads_a_new_campaign_and_then_only_the_month_that_changed(space):
    def settle():
        """Tick and run until the sensor asks for nothing. Returns what it asked for."""
        nonlocal cursor
        asked = []
        for file in space.folder.glob("d/*"):
            os.utime(file, (1e9, 1e9))
        with Launcher(space.lake()) as launcher:
            while True:
                context = dg.build_sensor_context(
                    launcher.instance, cursor, definitions=launcher.definitions, resources={"lake": space.lake()}
                )
                tick = launcher.definitions.resolve_sensor_def("new_data").evaluate_tick(context)
                cursor = tick.cursor
                if not tick.run_requests:
                    return asked
                for request in tick.run_requests:
                    asked.append((request.job_name, request.tags.get("dagster/asset_partition_range_start")))
                    launcher.run(
                        request.job_name,
                        [key.to_user_string() for key in request.asset_selection or []],
                        dict(request.tags),
                    )

    cursor = None
    space.write("d/1.csv", "account_id,posted_at\na,2019-01-10 10:00\n")
    space.add("c", space.folder / "d")
    assert settle() == [("read_dumps", None), ("backfill", "c|2019-01"), ("edges", None)]
    space.write("d/2.csv", "account_id,posted_at\na,2019-06-10 10:00\n")
    assert settle() == [("read_dumps", None), ("backfill", "c|2019-06"), ("edges", None)]
    assert settle() == [] and "stale" not in space.cli("status")


def test_a_check_catches_a_damaged_cell(space):
    space.read("p.csv", random_posts(random.Random(0)))
    cell = space.lake().cell("posts", campaign="c", month="2019-02").path
    space.rows(f"copy (from '{cell}' union all from '{cell}') to '{cell}'")
    assert "keys_are_unique failed: c in 2019-02" in space.cli("run", "coordination", status=1)


def test_every_target_has_a_job_and_every_asset_a_description():
    definitions = build_definitions()
    dg.Definitions.validate_loadable(definitions)
    assert set(TARGETS) <= {job.name for job in definitions.jobs}
    specs = definitions.resolve_all_asset_specs()
    assert all(spec.description for spec in specs) and {spec.group_name for spec in specs} == set(TARGETS)


def test_a_moved_home_is_up_to_date_and_finds_its_artifacts(space):
    for role in ("io", "control"):
        rows = [{"account_id": f"{role}{n}", "posted_at": 1551781237 + 5000 * n, "text": role} for n in range(4)]
        space.add(role, space.write(f"{role}.csv", rows), role=role)
    settings = ["--set", "accounts.folds=2", "--set", "accounts.ablations=false", "--set", "accounts.models=knn"]
    space.cli("run", "accounts", *settings)
    moved = Workspace(space.folder, 'l\'autre "maison" é')
    shutil.move(space.home.root, moved.home.root)
    assert "Everything was up to date" in moved.cli("run", "accounts", *settings)
    run_id = AccountsStudy.cell_in(moved.lake()).facts["run_id"]
    assert Path(
        open_client(moved.lake()).download_artifacts(run_id, "tables/table_v.parquet", str(space.folder))
    ).exists()
    moved.cli("run", "coordination")
    assert not space.home.root.exists()


def test_a_newer_home_is_refused(space):
    space.write("home/format.json", '{"format": 99}')
    with pytest.raises(UserError, match="format version 99"):
        Home.locate(space.home.root)
