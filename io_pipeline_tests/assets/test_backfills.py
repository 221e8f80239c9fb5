import dagster as dg
import pytest

from io_pipeline.assets.launch import Launcher
from io_pipeline.assets.partitions import range_tags
from io_pipeline.definitions import build_definitions
from io_pipeline.pipeline.catalog import TABLES, TARGETS

MONTHS = ["2019-01", "2019-02", "2019-03"]


def add(space, name, months=MONTHS):
    rows = [{"account_id": name, "posted_at": f"{month}-10 10:00", "urls": "a.example/1"} for month in months]
    space.add(name, space.write(f"{name}.csv", rows))


def test_a_job_backfill_builds_its_range_and_not_the_cell_in_its_other_tags(space):
    for name in "ab":
        add(space, name)
    # Dagster gives every run of a job's backfill the tags of the backfill's first cell.
    first_cell = {"dagster/partition/campaign": "a", "dagster/partition/month": "2019-01"}
    with Launcher(space.lake()) as launcher:
        for name in "ab":
            launcher.run("tables", tags=first_cell | range_tags(f"{name}|2019-01", f"{name}|2019-03"))
        recorded = launcher.instance.get_materialized_partitions(dg.AssetKey("url_shares"))
    cells = {f"{name}|{month}" for name in "ab" for month in MONTHS}
    assert set(space.column("select campaign || '|' || month from url_shares")) == recorded == cells


def test_a_range_of_campaigns_builds_just_its_months_and_records_empty_ones(space):
    add(space, "a")
    add(space, "b", ["2019-01"])
    add(space, "c")
    with Launcher(space.lake()) as launcher:
        launcher.run("tables", tags=range_tags("a|2019-02", "b|2019-02"))
        assert launcher.instance.get_materialized_partitions(dg.AssetKey("url_shares")) == {"a|2019-02", "b|2019-02"}
    assert space.rows("select campaign, month from url_shares") == [("a", "2019-02")]


@pytest.mark.parametrize("job", [job.name for job in build_definitions().jobs])
def test_no_job_fails_when_it_is_launched_as_it_stands(space, job):
    add(space, "a")
    with Launcher(space.lake()) as launcher:
        launcher.run(job)
        [run] = launcher.instance.get_runs()
    assert run.is_success


def test_the_assets_and_their_lineage_are_the_declared_ones():
    definitions = build_definitions()
    dg.Definitions.validate_loadable(definitions)
    assert set(TARGETS) <= {job.name for job in definitions.jobs}
    specs = {spec.key.to_user_string(): spec for spec in definitions.resolve_all_asset_specs()}
    assert all(spec.description for spec in specs.values())
    assert {specs[name].group_name for name in TABLES} == set(TARGETS)

    def parents(name):
        return {dep.asset_key.to_user_string() for dep in specs[name].deps} & TABLES.keys()

    assert parents("censored_edges") == {"co_url_histograms"} and "censored_edges" in parents("study_graph")
    assert "account_features" in parents("accounts_study") and "account_ties" in parents("ranked_accounts")
