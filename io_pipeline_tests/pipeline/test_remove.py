from io_pipeline.tracking.store import open_client
from io_pipeline_tests.traces import files_with

SETTINGS = """
inclusion: {min_posts: 0, min_url_shares: 0, min_active_months: 0, min_domains: 0, min_co_urls: 0, min_neighbours: 0}
coordination: {edge_min_co_urls: 1}
graph: {models: lr, seeds: 0, encodings: network}
content: {tasks: 1, variations: [], topics: 0}
accounts: {folds: 2, ablations: false, models: knn, trees: 3, apply_to: new}
scores: {graph_model: lr, posts_per_account: 2}
"""


def add(space, name, role):
    rows = [
        {
            "account_id": f"id_of_{name}_{n % 12}",
            "posted_at": 1551781237 + 61 * n,
            "text": f"what {name} wrote, word for word",
            "urls": f"a.example/{n // 4}",
            "reposted_account_id": f"id_of_{name}_0",
            "is_repost": n % 3 == 0,
        }
        for n in range(96)
    ]
    space.add(name, space.write(f"{name}/p.csv", rows).parent, role=role)


def test_nothing_of_its_posts_or_accounts_stays_and_past_runs_keep_their_metrics(space):
    space.write("home/settings.yaml", SETTINGS)
    for name, role in {"trolls": "io", "people": "control", "new": "unlabelled"}.items():
        add(space, name, role)
    space.cli("run")
    space.cli("report")
    client = open_client(space.lake())
    runs = {target: client.get_run(space.result(target)["run_id"]).data.metrics for target in ("graph", "content")}
    # An error that quotes a post, which Dagster keeps.
    space.write("trolls/bad.csv", [{"account_id": "a", "posted_at": "what trolls wrote"}] * 20)
    assert "what trolls wrote" in space.cli("run", "tables", "--campaign", "trolls", status=1)

    for name, places in {"new": {"lake", "mlflow", "reports"}, "trolls": {"lake", "mlflow", "dagster"}}.items():
        words = [f"id_of_{name}", f"what {name} wrote"]
        assert {path.split("/")[0] for path in files_with(space.home, words)} == places
        printed = space.cli("remove", name)
        assert files_with(space.home, words) == []
        assert "file(s) of tables" in printed and "MLflow artifact(s)" in printed
    assert space.column("select distinct campaign from posts") == ["people"]
    assert space.column("select distinct lead_campaign from co_url_histograms") == ["people"]
    for target, metrics in runs.items():
        assert client.get_run(space.result(target)["run_id"]).data.metrics == metrics
    assert runs["graph"]
