"""Invented accounts whose only sign is what they write about."""

from collections import Counter

import numpy as np
import pandas as pd

START = 1551781237


def writers(kind, size, topic=None, seed=0, posts=12):
    """A third of the words are of their topic, if they have one. No two posts are alike, and no two times."""
    rng = np.random.default_rng([seed, *kind.encode()])
    letters = list("abcdefghijklmnopqrstuvwxyz")

    def text():
        words = ["".join(rng.choice(letters, 2)) for _ in range(6)]
        return " ".join(rng.permutation(words + [f"{topic or 'any'}{rng.choice(letters)}" for _ in range(3)]))

    rows = [(f"{kind}{n}", START + rng.integers(20 * 86400), text()) for n in range(size) for _ in range(posts)]
    return pd.DataFrame(rows, columns=["account_id", "posted_at", "text"])


def add(space, name, *people, role="unlabelled", platform="twitter"):
    space.add(name, space.write(f"{name}.csv", pd.concat(people).to_csv(index=False)), role=role, platform=platform)


def leading_kinds(space, count):
    query = f"select regexp_extract(account_id, '[a-z]+') from account_scores where verdict is null order by rank limit {count}"
    return Counter(space.column(query))
