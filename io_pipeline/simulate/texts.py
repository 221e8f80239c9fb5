"""Words for simulated posts. A text follows from its seed alone, so copies and reposts agree."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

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

_COMMON = """the to a and of in is for it you that on this with we are not be they have at so what just all but my
    about was will now can more out one like new people from time today how our there good see why who know day
    think really want never great still here because bad love need going right back last first every thanks"""
_BY_TOPIC = (
    "vote senate election party mayor tax law debate campaign court policy ballot protest council minister budget",
    "border treaty summit army trade embassy crisis refugees sanctions talks oil coast alliance aid strike envoy",
    "match goal coach league season final team score striker playoff derby injury transfer stadium referee win",
    "album tour song concert band single video lyrics chorus ticket festival guitar remix stage singer chart",
    "sale deal price order shipping coupon store review gift shoes phone offer basket refund brand discount",
    "coffee morning dinner weekend friends dog work rain movie family sleep garden school lunch train birthday",
)
_BY_OPERATION = (
    "corrupt elites patriots wake truth traitors rigged outrage",
    "resistance occupation regime justice martyrs empire solidarity oppressors",
    "rioters stability prosperity meddling harmony lawless shameful chaos",
    "exposed hidden agenda censored puppets globalists scandal betrayal",
)
_RARE_WORDS = 8000


@cache
def vocabulary() -> tuple[pa.Array, np.ndarray]:
    """All words, and where each list starts: common, rare, the topics' and the operations'."""
    syllables = [first + second for first, second in product("bdfgklmnprstvz", "aeiou")]
    rare = ["".join(parts) for parts in product(syllables[::3], syllables[1::3], syllables[2::3])][:_RARE_WORDS]
    lists = [_COMMON.split(), rare, *(words.split() for words in _BY_TOPIC + _BY_OPERATION)]
    return pa.array([word for words in lists for word in words]), np.cumsum([0, *map(len, lists)])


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


def _word_lists(
    seeds: np.ndarray,
    lengths: np.ndarray,
    topics: np.ndarray,
    jargon: np.ndarray,
    shares: np.ndarray,
    edits: np.ndarray,
) -> pa.Array:
    """`shares` has the chance of a jargon word and of a topic word. Where `edits` is not 0, one word changes."""
    words, starts = vocabulary()
    offsets = np.append(0, np.cumsum(lengths))
    row = np.repeat(np.arange(len(seeds)), lengths)
    place = np.arange(len(row)) - offsets[row]
    word_seeds = np.where((edits[row] != 0) & (place == edits[row] % lengths[row]), edits[row], seeds[row])
    source, rank = _uniform(word_seeds, 2 * place + 10), _uniform(word_seeds, 2 * place + 11)
    lists = np.select(
        [source < shares[row, 0], source > 1 - shares[row, 1], source < 0.25],
        [2 + len(TOPICS) + jargon[row], 2 + topics[row], 1],
        0,
    )
    chosen = starts[lists] + ((np.diff(starts)[lists] + 1) ** rank).astype(np.int64) - 1
    return pa.LargeListArray.from_arrays(offsets, words.take(chosen))


def with_words(
    posts: pd.DataFrame, accounts: pd.DataFrame, words_per_post: float, random: np.random.Generator
) -> pa.Table:
    """Adds `words`, `hashtags` and `link`."""
    size, manner, story, topics = (len(posts), *(posts[name].to_numpy() for name in ("manner", "story", "topic")))
    authors = accounts[["jargon", "jargon_rate", "hashtag_rate"]].iloc[posts["account"]]
    own_seeds, unedited = random.integers(1, 2**62, size), np.zeros(size, np.int64)

    is_passed_on = np.isin(manner, [COPY, EDITED_COPY, REPOST])
    seeds = np.where(is_passed_on, story, own_seeds)
    jargon = np.where(is_passed_on, story % len(OPERATIONS), authors["jargon"])
    shares = np.column_stack([np.where(is_passed_on, 0.03, authors["jargon_rate"]), np.full(size, 0.25)])
    lengths = 1 + (words_per_post * (0.3 + 1.25 * _uniform(seeds, 1))).astype(np.int64)
    words = _word_lists(seeds, lengths, topics, jargon, shares, np.where(manner == EDITED_COPY, own_seeds, 0))

    is_own = manner == OWN_WORDS
    seeds = np.where(is_own, own_seeds, story) + 1
    rate = np.where(is_own, authors["hashtag_rate"], np.where(is_passed_on, 0.25, 1))
    counts = (_uniform(seeds, 2) < rate) * np.where(is_own | is_passed_on, 1 + (_uniform(seeds, 3) ** 2 * 3), 4)
    hashtags = _word_lists(seeds, counts.astype(np.int64), topics, jargon, np.tile([0, 0.76], (size, 1)), unedited)

    domains = posts["domain"].to_numpy()
    hosts = pa.array(domain_names()).take(pa.array(domains, mask=domains < 0))
    links = pc.binary_join_element_wise("https:/", hosts, "story", pa.array(story % 10**12).cast(pa.string()), "/")
    columns = {"words": pc.binary_join(words, " "), "hashtags": hashtags, "link": links, "dice": random.random(size)}
    return pa.table({**{name: posts[name].to_numpy() for name in posts}, **columns})
