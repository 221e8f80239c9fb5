import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics import roc_auc_score

from io_pipeline.encodings.network import NETWORK_FEATURES, network_features
from io_pipeline.encodings.random_walk import return_probabilities
from io_pipeline.lake.cells import Cell
from io_pipeline.pipeline.tables.graph import load_graph, write_graph
from io_pipeline.settings import InclusionSettings
from io_pipeline.simulate.dumps import read_truth, write_dumps
from io_pipeline.simulate.world import Simulation
from io_pipeline_tests.inputs import inputs_with
from io_pipeline_tests.workspace import Workspace


@pytest.fixture(scope="module")
def built(simulated_dumps, tmp_path_factory):
    folder, campaigns = simulated_dumps
    return Workspace(tmp_path_factory.mktemp("built")).register(campaigns).build(with_pairs=True), read_truth(folder)


def test_the_real_readers_take_every_row(built):
    space, truth = built
    assert all(space.counts(name).keys() <= {"read", "kept", "non_post"} for name in space.lake().campaigns)
    assert set(space.column("select account_id from posts")) == set(truth["account_id"])
    assert space.column("select distinct time_precision from posts") == ["second"]


def test_file_format_does_not_give_away_the_class(built):
    twitter = built[1].query("platform == 'twitter'")
    counts = pd.crosstab(twitter["format"], twitter["is_io"])
    assert counts.shape == (3, 2) and chi2_contingency(counts).pvalue > 0.01


def test_operators_and_controls_share_links_and_there_are_hard_cases(built):
    space, truth = built
    assert set(truth["kind"]) == {"operator", "ordinary", "political", "fan", "feed_bot"}
    assert 0.15 < truth.query("is_io")["is_camouflaged"].mean() < 0.35
    assert (
        space.column(
            "select sum(n) from co_url_histograms where lead_campaign = 'sim-amber-1' and lag_campaign = 'sim-political'"
        )[0]
        > 100
    )


def test_no_single_feature_reaches_an_auc_of_0_9(built):
    space, truth = built
    lake = space.lake()
    inputs = inputs_with(lake, "domain_counts", "co_url_histograms", "censored_edges")
    cell = Cell(lake.home, space.folder)
    write_graph(inputs, inputs.names, InclusionSettings(**dict.fromkeys(InclusionSettings.model_fields, 0)), cell.path)
    graph = load_graph(inputs, cell)
    habits = space.frame(
        """select account_id, avg(is_repost::int), avg(len(hashtags)), avg(len(mentions)), avg(length(text)),
           avg(hour(posted_at)), avg((reply_to_post_id is not null)::int), max(follower_count), max(following_count),
           max(epoch(account_created_at)), count(distinct client) from posts group by 1"""
    )
    own_domains = space.frame("select account_id, avg((domain like '%-news-%')::int) from url_shares group by 1")
    arrays = {
        tuple(NETWORK_FEATURES): network_features(graph.adjacency),
        ("return_1", "return_2", "return_3"): return_probabilities(graph.adjacency, 3),
        tuple(graph.domains): graph.domain_counts.toarray(),
    }
    features = pd.concat(
        [
            cell.read().drop(columns="follower_count"),
            *(pd.DataFrame(values, columns=names) for names, values in arrays.items()),
        ],
        axis=1,
    )
    features = features.merge(habits).merge(own_domains, how="left").merge(truth[["account_id", "is_io"]])
    aucs = features.select_dtypes("number").fillna(0).apply(lambda values: roc_auc_score(features["is_io"], values))
    strongest = aucs.combine(1 - aucs, max).nlargest(5).to_dict()
    assert 0.7 < max(strongest.values()) < 0.9, strongest


def test_a_seed_always_gives_the_same_posts(tmp_path):
    def posts(name, seed):
        write_dumps(Simulation(seed, accounts=100, months=1, posts_per_month=5), tmp_path / name)
        assert "simulated" in (tmp_path / name / "sim-random" / "SIMULATED.txt").read_text()
        return pd.read_parquet(tmp_path / name / "sim-random" / "posts.parquet")[["post_id", "text"]]

    first = posts("a", 1)
    assert first.equals(posts("b", 1)) and not first.equals(posts("c", 2))
