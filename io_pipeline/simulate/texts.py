"""The texts of simulated posts. A text follows from its seed alone, so copies and reposts agree."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from io_pipeline.simulate.grammar import PART_NUMBERS, SHAPES_PER_LENGTH, shapes
from io_pipeline.simulate.words import JARGON_NOUNS, PARTS_OF_SPEECH, TOPIC_NOUNS
from io_pipeline.simulate.world import (
    COPY,
    DOMAINS_PER_OPERATION,
    DOMAINS_PER_TOPIC,
    EDITED_COPY,
    OPERATIONS,
    OWN_WORDS,
    REPOST,
    TOPICS,
)

_WORD_LISTS = [*PARTS_OF_SPEECH.values(), *TOPIC_NOUNS, *JARGON_NOUNS]
_WORDS = pa.array([word for words in _WORD_LISTS for word in words])
_LIST_STARTS = np.cumsum([0, *map(len, _WORD_LISTS)])
_FIRST_TOPIC_LIST = len(PARTS_OF_SPEECH)
_FIRST_JARGON_LIST = _FIRST_TOPIC_LIST + len(TOPIC_NOUNS)
# About so many words in a sentence are nouns, and only they can be jargon.
_NOUN_SHARE = 0.2
_TOPICAL_NOUN_SHARE = 0.7
_TOPICAL_HASHTAG_SHARE = 0.76


def domain_names() -> list[str]:
    """By the numbers that stories use. The .example suffix is reserved, so none is anyone's."""
    return [f"{topic}-{rank + 1}.example" for topic in TOPICS for rank in range(DOMAINS_PER_TOPIC)] + [
        f"{operation.name}-news-{rank + 1}.example" for operation in OPERATIONS for rank in range(DOMAINS_PER_OPERATION)
    ]


def _uniform(seeds: np.ndarray, salt: np.ndarray | int) -> np.ndarray:
    """A number from 0 to 1 that depends on the seed and the salt alone."""
    mixed = seeds.astype(np.uint64) + np.atleast_1d(salt).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(factor)
    return (mixed >> np.uint64(11)) / 2.0**53


def _places(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each word of texts with these lengths: its text, and its place in it."""
    rows = np.repeat(np.arange(len(lengths)), lengths)
    return rows, np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[rows]


def _drawn(lists: np.ndarray, ranks: np.ndarray, lengths: np.ndarray) -> pa.Array:
    """A word from each of the numbered lists, with Zipf's frequencies, gathered by text."""
    chosen = _LIST_STARTS[lists] + ((np.diff(_LIST_STARTS)[lists] + 1) ** ranks).astype(np.int64) - 1
    return pa.LargeListArray.from_arrays(np.append(0, np.cumsum(lengths)), _WORDS.take(chosen))


def _sentences(
    seeds: np.ndarray,
    lengths: np.ndarray,
    topics: np.ndarray,
    jargon: np.ndarray,
    jargon_rates: np.ndarray,
    edits: np.ndarray,
) -> pa.Array:
    """Where `edits` is not 0, one word is drawn anew."""
    row, place = _places(lengths)
    shape = (SHAPES_PER_LENGTH * _uniform(seeds, 4)).astype(np.int64)
    parts = shapes(int(lengths.max(initial=1)))[lengths[row], shape[row], place]
    is_edited = (edits[row] != 0) & (place == edits[row] % lengths[row])
    word_seeds = np.where(is_edited, edits[row], seeds[row])
    source = _uniform(word_seeds, 2 * place + 10)
    is_noun = parts == PART_NUMBERS["noun"]
    is_jargon = is_noun & (source < jargon_rates[row] / _NOUN_SHARE)
    is_topical = is_noun & (source > 1 - _TOPICAL_NOUN_SHARE)
    lists = np.select(
        [is_jargon, is_topical], [_FIRST_JARGON_LIST + jargon[row], _FIRST_TOPIC_LIST + topics[row]], parts
    )
    return pc.binary_join(_drawn(lists, _uniform(word_seeds, 2 * place + 11), lengths), " ")


def _hashtags(seeds: np.ndarray, counts: np.ndarray, topics: np.ndarray) -> pa.Array:
    row, place = _places(counts)
    is_topical = _uniform(seeds[row], 2 * place + 10) > 1 - _TOPICAL_HASHTAG_SHARE
    lists = np.where(is_topical, _FIRST_TOPIC_LIST + topics[row], PART_NUMBERS["place"])
    return _drawn(lists, _uniform(seeds[row], 2 * place + 11), counts)


def with_words(
    posts: pd.DataFrame, accounts: pd.DataFrame, words_per_post: float, random: np.random.Generator
) -> pa.Table:
    """Adds `words`, `hashtags` and `link`."""
    size, manner, story, topics = (len(posts), *(posts[name].to_numpy() for name in ("manner", "story", "topic")))
    authors = accounts[["jargon", "jargon_rate", "hashtag_rate"]].iloc[posts["account"]]
    own_seeds = random.integers(1, 2**62, size)

    is_passed_on = np.isin(manner, [COPY, EDITED_COPY, REPOST])
    seeds = np.where(is_passed_on, story, own_seeds)
    jargon = np.where(is_passed_on, story % len(OPERATIONS), authors["jargon"])
    jargon_rates = np.where(is_passed_on, 0.03, authors["jargon_rate"])
    lengths = 1 + (words_per_post * (0.3 + 1.25 * _uniform(seeds, 1))).astype(np.int64)
    words = _sentences(seeds, lengths, topics, jargon, jargon_rates, np.where(manner == EDITED_COPY, own_seeds, 0))

    is_own = manner == OWN_WORDS
    seeds = np.where(is_own, own_seeds, story) + 1
    rate = np.where(is_own, authors["hashtag_rate"], np.where(is_passed_on, 0.25, 1))
    counts = (_uniform(seeds, 2) < rate) * np.where(is_own | is_passed_on, 1 + (_uniform(seeds, 3) ** 2 * 3), 4)
    hashtags = _hashtags(seeds, counts.astype(np.int64), topics)

    domains = posts["domain"].to_numpy()
    hosts = pa.array(domain_names()).take(pa.array(domains, mask=domains < 0))
    links = pc.binary_join_element_wise("https:/", hosts, "story", pa.array(story % 10**12).cast(pa.string()), "/")
    columns = {"words": words, "hashtags": hashtags, "link": links, "dice": random.random(size)}
    return pa.table({**{name: posts[name].to_numpy() for name in posts}, **columns})
