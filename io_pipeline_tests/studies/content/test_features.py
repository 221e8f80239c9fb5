import numpy as np
import pyarrow as pa
import pytest

from io_pipeline.pipeline.tables.post_features import read_post_rows
from io_pipeline.settings import ContentSettings
from io_pipeline.studies.content.features import GROUPS, FeatureBuilder, as_dense, names_of
from io_pipeline.studies.content.rows import Rows
from io_pipeline_tests.inputs import inputs_with

TEXTS = [
    "RT @someone: I LOVE good news &amp; hate war! #Vote https://www.breitbart.com/a-b/c1 https://t.co/abcdefghij",
    "Привет, МИР 42? @" + "aB3+" * 10 + "xyz=",
    "",
    "good news travels https://sports.espn.com/x",
]


@pytest.fixture
def table(space):
    rows = [
        {
            "post_id": n,
            "account_id": n,
            "posted_at": "2019-03-03 14:30:05",
            "text": text,
            "account_created_at": "2019-02-01",
        }
        for n, text in enumerate(TEXTS)
    ]
    lake = space.read("p.csv", rows).build(with_pairs=True).lake()
    return read_post_rows(inputs_with(lake, "post_features"), ["c"], "2019-03", [], [], []).sort_by(
        [("post_id", "ascending"), ("url", "ascending")]
    )


def test_stored_features_of_invented_posts(table):
    linked, shortened, russian, empty, sport = table.to_pylist()
    # VADER rates love 3.2, good 1.9, hate -2.7 and war -2.9.
    expected = {
        "words": ["i", "love", "good", "news", "hate", "war", "vote"], "word_count": 7, "character_count": 34,
        "exclamation_count": 1, "is_repost": 1, "mention_count": 1, "hashtag_count": 1, "url_count": 2, "url_word_count": 3,
        "domain": "breitbart.com", "domain_categories": ["news", "political", "right"], "hour_of_day": 14.5, "day_of_week": 7,
        "days_since_creation": 30, "younger_than_90_days": 1, "created_before_2013": 0,
    }  # fmt: skip
    assert {name: linked[name] for name in expected} == expected
    assert [linked["positive_sentiment"], linked["negative_sentiment"], linked["upper_case_share"]] == pytest.approx(
        [5.1, 5.6, 6 / 34]
    )
    assert linked["lexicon_categories"].count("first_person_singular") == 1
    assert (shortened["domain"], shortened["domain_categories"], shortened["url_word_count"]) == (None, [], 0)
    assert (russian["words"], russian["character_count"], russian["digit_count"]) == (
        ["привет", "мир", "42", "@user"],
        21,
        2,
    )
    assert [russian["non_ascii_share"], russian["capitalised_word_share"]] == pytest.approx([9 / 21, 2 / 4])
    counts = [value for name, value in empty.items() if name.endswith(("_count", "_share", "_sentiment"))]
    assert empty["words"] == [] and set(counts) == {0}
    assert sport["domain_categories"] == ["sport"]


def test_meta_features_follow_each_classes_lists(table):
    rows = Rows(table)
    builder = FeatureBuilder(ContentSettings(top_terms=2), set(GROUPS), 0).fit(rows, np.array([1, 0, 0, 0, 1]))
    blocks = builder.transform(rows)
    values = dict(zip((name for _, name in names_of(blocks)), as_dense(blocks).T.tolist(), strict=True))
    assert len(values) == len(names_of(blocks)) and {group for group, _ in names_of(blocks)} == set(GROUPS)
    assert set(builder.tops["IO", "word"]) == {"good", "news"} and builder.tops["IO", "bigram"].iloc[0] == "good news"
    assert values["share of top IO words"] == pytest.approx([2 / 6, 2 / 6, 0, 0, 2 / 3])
    assert values["top IO words with a sport URL"] == pytest.approx([0, 0, 0, 0, 2 / 3])
    assert values["among top IO right domains"] == [1, 0, 0, 0, 0]
    assert np.isfinite(as_dense(blocks)).all()


def test_account_age_is_left_out_when_one_class_lacks_it(table):
    rows = Rows(
        table.set_column(
            table.column_names.index("days_since_creation"),
            "days_since_creation",
            pa.array([5.0, 5.0, None, None, None]),
        )
    )
    builder = FeatureBuilder(ContentSettings(), set(GROUPS), 0).fit(rows, np.array([1, 1, 0, 0, 0]))
    assert ("account_timing", "days since creation") not in names_of(builder.transform(rows))


def test_the_language_filter_treats_both_classes_alike(space):
    texts = ["The weather is really lovely this morning in the park", "Das Wetter ist heute Morgen wirklich sehr schön"]
    rows = [{"account_id": n, "posted_at": "2019-03-03 14:30", "text": text} for n, text in enumerate(texts)]
    space.add("a", space.write("a.csv", [{**row, "language": "en"} for row in rows]))
    space.add(
        "b", space.write("b.csv", [{**row, "account_id": f"b{row['account_id']}"} for row in rows]), role="control"
    )
    kept = read_post_rows(inputs_with(space.lake(), "post_features"), ["a", "b"], "2019-03", [], ["en"], [])
    assert sorted(kept["account_id"].to_pylist()) == ["0", "b0"]
