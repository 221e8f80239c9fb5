import contextlib
import os

import dagster as dg
import pytest

from io_pipeline.assets.launch import Launcher
from io_pipeline.errors import UserError


@pytest.fixture
def settle(space):
    """Ticks and runs until the sensor asks for nothing. Returns the jobs that it asked for."""
    cursor = None

    def settle():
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
                    asked.append(request.job_name)
                    with contextlib.suppress(UserError):
                        launcher.run(request.job_name, dict(request.tags))

    return settle


def test_it_reads_a_new_campaign_and_then_only_the_month_that_changed(space, settle):
    space.write("d/1.csv", "account_id,posted_at\na,2019-01-10 10:00\n")
    space.add("c", space.folder / "d")
    assert settle() == ["tables", "coordination"]
    january = space.lake().cell("url_shares", campaign="c", month="2019-01").path
    written = january.stat().st_mtime_ns
    space.write("d/2.csv", "account_id,posted_at\na,2019-06-10 10:00\n")
    assert settle() == ["tables", "coordination"] and january.stat().st_mtime_ns == written
    assert settle() == [] and "stale" not in space.cli("status")

    (space.folder / "d/2.csv").unlink()
    assert settle() == [] and space.column("select count(*) from posts") == [2]


def test_a_failed_run_is_tried_again_only_after_a_change(space, settle):
    space.add("c", space.folder / "d")
    assert settle() == ["tables"] and settle() == []
    space.write("d/1.csv", "account_id,posted_at\na,2019-01-10 10:00\n" + "b,never\n" * 11)
    assert settle() == ["tables"] and settle() == []
    space.home.settings_file.write_text("ingest: {max_rejected_rows: 11}")
    assert settle() == ["tables", "coordination"] and space.column("select account_id from posts") == ["a"]
