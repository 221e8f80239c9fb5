import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from io_pipeline.scoring.calendar import calendar_terms
from io_pipeline.scoring.fusion import assign_folds, cross_fit, flag, fuse
from io_pipeline.studies.graph.tasks import Part


def test_flags_keep_their_rate_in_every_band_of_activity():
    rng = np.random.default_rng(0)
    posts, new_posts = (rng.choice([10, 1000], size) for size in (4000, 20_000))
    flags = flag(rng.normal(new_posts / 300), new_posts, rng.normal(posts / 300), posts, 0.01)
    assert flags.groupby(new_posts)["flagged"].mean().tolist() == pytest.approx([0.01, 0.01], abs=0.005)


def test_a_flag_is_withheld_far_from_the_controls_or_with_too_few():
    flags = flag(np.ones(3), np.array([4, 50, 201]), np.zeros(99), np.linspace(10, 100, 99).astype(int), 0.01)
    assert flags["flagged"].tolist() == [False, True, False] and "10 to 100" in flags["withheld"][2]
    assert "needs 99 controls" in flag(np.ones(1), np.ones(1), np.zeros(98), np.ones(98, int), 0.01)["withheld"][0]


def test_a_signal_that_only_remembers_its_training_accounts_gets_no_weight():
    rng, known = np.random.default_rng(0), Part.of(np.arange(100), np.arange(100, 300))
    truth = np.append(known.labels, [1, 0])

    class Remembers:
        def logits(self, train, scored):
            return np.where(np.isin(scored, train.nodes), 9 * truth[scored], rng.normal(size=len(scored)))

    class Knows:
        def logits(self, train, scored):
            return 3 * truth[scored] + np.sin(scored)

    folds = assign_folds(known.labels, np.array(["x"] * 300), rng.permutation(300))
    fusion = fuse(cross_fit({"remembers": Remembers(), "knows": Knows()}, known, folds, 302), known)
    assert (
        fusion.weights["remembers"] < 0.1 * fusion.weights["knows"]
        and fusion.scores[300] > 0.5 > 0.1 > fusion.scores[301]
    )


def test_calendar_terms_name_a_date_only_in_the_months_that_both_classes_cover():
    posts = pa.table(
        {
            "posted_at": pd.to_datetime(["2016-03-05 11:59", "2016-04-04 23:10", "2016-03-07 00:00"]),
            "month": ["2016-03", "2016-04", "2016-03"],
            "hour_of_day": [11.98, 23.17, None],
            "subreddit": ["cats", "cats", None],
        }
    )
    assert {name: terms.to_pylist() for name, terms in calendar_terms(posts, {"2016-03"}).items()} == {
        "shift": ["the hours after 09:00 UTC on 2016-03-05", None, None],
        "usual_hour": ["weekends at 11:00 UTC", "weekdays at 23:00 UTC", None],
        "subreddit_in_month": ["r/cats in 2016-03", None, None],
    }
