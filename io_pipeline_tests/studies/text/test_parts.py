import numpy as np
import pandas as pd
import pytest
import torch
from scipy import stats
from sklearn.linear_model import LogisticRegression

from io_pipeline.lake.sentence_cache import cached_results
from io_pipeline.settings import TextSettings
from io_pipeline.studies.text.classifiers import fine_tuned_scores, frozen_scores
from io_pipeline.studies.text.corpus import group_sentences
from io_pipeline.studies.text.encoder import Encoder
from io_pipeline.studies.text.entities import Tagger, frequent_entities, mask
from io_pipeline.studies.text.evaluation import held_out_rows
from io_pipeline.studies.text.sentences import split_sentences
from io_pipeline.studies.text.significance import paired_t_test, rate_interval

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]


def test_cleaning_and_splitting():
    text = "&gt; Mr. Smith said\tso in the U.S. today. Really?\n\nSee [this page](https://a.example/x_(y)) \\*now\\*! Or www.b.example/z."
    assert split_sentences(text) == ["Mr. Smith said so in the U.S. today.", "See this page [URL] *now*!"]
    assert split_sentences("ten chars!") == ["ten chars!"] and split_sentences("nine char") == []


def test_the_default_model_masks_entities_but_not_placeholders():
    sentences = ["Angela Merkel flew to Moscow, see [URL].", "nothing to see here at all"]
    found = Tagger(TextSettings().entity_model, "cpu").tag(sentences)
    assert list(map(mask, sentences, found)) == ["PER flew to LOC, see [URL].", sentences[1]]


def test_a_spacy_pipeline_can_be_given_by_path(tmp_path):
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "New York"}])
    pipeline.to_disk(tmp_path)
    assert list(Tagger(str(tmp_path), "cpu").tag(["I love New York."])) == [[(7, 15, "GPE")]]


def test_an_entity_counts_once_per_post_and_dates_not_at_all():
    rows = [
        ("1", "Rome Rome", [(0, 4, "LOC"), (5, 9, "LOC")]),
        ("1", "Rome", [(0, 4, "LOC")]),
        ("2", "Rome today", [(0, 4, "LOC"), (5, 10, "DATE")]),
    ]
    assert frequent_entities(pd.DataFrame(rows, columns=["post", "text", "entities"]), 10).to_numpy().tolist() == [
        ["Rome", "LOC", 2]
    ]


@pytest.mark.parametrize("device", DEVICES)
def test_vectors_equal_those_of_batches_padded_to_128(device):
    encoder, sentences = (
        Encoder(SMALL_ENCODER, 128, device),
        ["Short one.", "word " * 200, "A sentence of middling length, with a comma."],
    )
    padded = encoder.tokenizer(
        sentences, padding="max_length", truncation=True, max_length=128, return_tensors="pt"
    ).to(device)
    vectors = dict(encoder.embed(sentences))
    expected = encoder.load()(**padded).last_hidden_state[:, 0].detach().cpu()
    np.testing.assert_allclose([vectors[n] for n in range(3)], expected, atol=1e-4)


@pytest.mark.parametrize("device", DEVICES)
def test_fine_tuning_learns(device):
    sentences = [f"{'red' if n % 2 else 'blue'} thing number {n}" for n in range(40)]
    labels, weights = np.arange(40) % 2, (np.arange(40) < 32)[:, None] * 1.0
    scores = fine_tuned_scores(
        Encoder(SMALL_ENCODER, 16, device), sentences, labels, weights, TextSettings(batch_size=8, learning_rate=2e-4)
    )
    assert ((scores[32:, 0] > 0.5) == labels[32:]).all()


def test_the_joint_fit_equals_scikit_learns_one_by_one():
    rng = np.random.default_rng(0)
    x = (rng.normal(size=(400, 30)) * rng.uniform(0.1, 3, 30) + 2).astype(np.float32)
    labels, weights = (x[:, 0] + rng.normal(size=400) > 2).astype(int), rng.choice([0, 1, 1.5], (400, 3))
    expected = [
        LogisticRegression(C=0.1, tol=1e-8, max_iter=5000).fit(x.astype(float), labels, one).predict_proba(x)[:, 1]
        for one in weights.T
    ]
    np.testing.assert_allclose(frozen_scores(x, labels, weights, 0.1).T, expected, atol=2e-3)


def test_t_tests():
    first, second = np.array([0.8, 0.7, 0.9, 0.8]), np.array([0.7, 0.7, 0.6, 0.6])
    assert paired_t_test(first, second) == pytest.approx(tuple(stats.ttest_rel(first, second)))
    # The differences have mean 0.15 and variance 1/60, so t = 0.15 / sqrt((1/4 + 1/3) / 60).
    assert paired_t_test(first, second, 1 / 3) == pytest.approx((1.52128, 0.22554), abs=1e-4)


def test_an_interval_widens_when_few_authors_wrote_the_sentences():
    flagged = np.repeat([1.0, 0.0], [20, 80])
    assert rate_interval(flagged, np.arange(100)) == pytest.approx((0.1334, 0.2888), abs=1e-4)
    low, high = rate_interval(flagged, np.arange(100) // 10)
    assert low < 0.06 and high > 0.5


def test_no_author_is_on_both_sides_of_a_default_split():
    sentences = pd.DataFrame({"author": np.arange(600) // 10, "label": np.arange(600) // 300, "use": "study"})
    is_tested = held_out_rows(sentences, TextSettings().split, TextSettings())
    assert is_tested.shape == (600, 100) and (is_tested.sum(axis=1) == 10).all()
    assert all(not set(sentences["author"][rows]) & set(sentences["author"][~rows]) for rows in is_tested.T)


def test_the_mitigation_and_the_audit_share_no_author():
    rows = pd.DataFrame({"author": [f"a{n % 7}" for n in range(70)], "text": [f"Rome {n}" for n in range(70)]})
    authors = (
        group_sentences("x", rows, ["Rome"], TextSettings(second_language_groups=["x"]))
        .groupby("use")["author"]
        .agg(set)
    )
    assert authors["mitigation"] and not authors["mitigation"] & (authors["audit"] | authors["entity audit"])


def test_an_interrupted_computation_resumes(space):
    space.home.create()
    sentences, computed = [f"s{n:03d}" for n in range(250)], []

    def compute(missing):
        for number, text in enumerate(missing):
            computed.append(text)
            if len(computed) == 220:
                raise KeyboardInterrupt
            yield number, text.encode()

    with pytest.raises(KeyboardInterrupt):
        cached_results(space.folder, "test", "1", sentences, compute)
    assert cached_results(space.folder, "test", "1", sentences, compute) == [text.encode() for text in sentences]
    assert len(computed) == 220 + 50
