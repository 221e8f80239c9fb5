"""Grades the accounts that are not flagged: by their own evidence, and by their likeness to the flagged or else to anyone."""

import numpy as np
import pandas as pd
from scipy import sparse, special, stats
from sklearn.linear_model import LogisticRegression

from io_pipeline.parallel import map_one_core_each
from io_pipeline.scoring.chance import count_near
from io_pipeline.scoring.collection import MINUTE, Collection
from io_pipeline.scoring.neighbours import incidence, nearest, tf_idf
from io_pipeline.scoring.observations import Observations
from io_pipeline.scoring.traces import Family

# Each account is graded by a model that has not seen it. Each model needs a few flagged accounts, and a few others.
_FOLDS = 4
_MIN_ACCOUNTS = 2 * _FOLDS
# From a chance of 1 in 10, an account stands for the flagged too. Those may be too few to learn from.
_SUSPECT_SURPRISE = 1
# Strong, as many of the others are unflagged members, whom a close fit would learn to tell from the flagged.
_INVERSE_PENALTY = 0.03
# Of the others, those most like the flagged may be members too. A second fit leaves them out.
_DOUBTFUL_SHARE = 0.2
# Enough to show what is ordinary.
_MAX_OTHERS = 50_000
# The three habits together weigh about as much as three traces.
_HABIT_WEIGHT = 1.5
# Close neighbours speak for an operation that no test found. Fans have them too, so they only stand in for a model.
_NEIGHBOURS = 5
# As long as a team takes to carry out an order.
_COMPANY_SECONDS = 5 * MINUTE
# So that a team's unflagged members rank above its fans, who resemble it as much.
_COMPANY_WEIGHT = 2
# Log odds for each unit of evidence, so that much of it still leaves scores apart.
_SLOPE = 0.5
# So that an ordinary account scores about 0.1 of 1.
_ORDINARY_LOG_ODDS = -2


def portraits_of(collection: Collection) -> dict[Family, sparse.csr_array]:
    """[nodes, items] for each family: every trace as TF-IDF of length 1, without the items that only one account has."""
    blocks: dict[Family, list[sparse.csr_array]] = {family: [] for family in Family}
    for trace in collection.traces(lambda _: True):
        acts = collection.acts[trace.name]
        weights = tf_idf(incidence(acts["node"].to_numpy(), acts["item"].to_numpy(), collection.size))
        blocks[trace.family].append(weights[:, np.bincount(weights.indices) > 1])
    nothing = sparse.csr_array((collection.size, 1), dtype=np.float32)
    return {family: sparse.hstack([nothing, *own], format="csr") for family, own in blocks.items()}


def without_timing(portraits: dict[Family, sparse.csr_array]) -> sparse.csr_array:
    """Everybody has hours and days in common with somebody."""
    return sparse.hstack([block for family, block in portraits.items() if family != Family.TIMING], format="csr")


def _habits(collection: Collection) -> sparse.csr_array:
    """Each account's share of reposts, of posts with a link, and of replies."""
    posts = collection.posts
    replies = collection.acts["reply"]["post"] if "reply" in collection.acts else []
    kinds = posts[["is_repost", "has_link"]].assign(is_reply=posts.index.isin(replies))
    shares = kinds.groupby(posts["node"]).mean().reindex(range(collection.size), fill_value=0)
    return sparse.csr_array(_HABIT_WEIGHT * shares.to_numpy(np.float32))


def _held_out_logits(features: sparse.csr_array, is_flagged: np.ndarray, may_teach: np.ndarray) -> np.ndarray:
    # Nodes are in random order, so these are random folds and a random sample.
    places = pd.Series(is_flagged).groupby(is_flagged).cumcount().to_numpy()
    folds = places % _FOLDS

    def held_out(fold: int) -> np.ndarray:
        is_taught = may_teach & (folds != fold) & (places < _MAX_OTHERS)
        model = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", solver="newton-cg")
        return model.fit(features[is_taught], is_flagged[is_taught]).decision_function(features[folds == fold])

    logits = np.zeros(len(is_flagged))
    for fold, own in enumerate(map_one_core_each(held_out, range(_FOLDS))):
        logits[folds == fold] = own
    return logits


def _likeness_to_flagged(features: sparse.csr_array, is_flagged: np.ndarray) -> np.ndarray:
    first = _held_out_logits(features, is_flagged, np.ones(len(is_flagged), bool))
    is_ordinary = first <= np.quantile(first[~is_flagged], 1 - _DOUBTFUL_SHARE)
    return _held_out_logits(features, is_flagged, is_flagged | is_ordinary)


def _closeness(portraits: dict[Family, sparse.csr_array]) -> np.ndarray:
    timing = portraits[Family.TIMING]
    neighbours = nearest(without_timing(portraits), _NEIGHBOURS)
    to_neighbours = np.bincount(neighbours["node"], neighbours["likeness"], timing.shape[0])
    # How typical its days and hours are of the collection parts the accounts that have nothing else in common.
    return to_neighbours + timing @ timing.mean(axis=0) / _NEIGHBOURS


def _company(timed_reactions: pd.DataFrame, is_suspect: np.ndarray) -> np.ndarray:
    """By node: its posts that shared something within minutes of a suspect, each weighed by the suspects' part in that."""
    moments = timed_reactions["moment"].to_numpy()
    by_suspect = is_suspect[timed_reactions["node"]]
    suspects = count_near(moments, np.sort(moments[by_suspect]), _COMPANY_SECONDS) - by_suspect
    everybody = count_near(moments, np.sort(moments), _COMPANY_SECONDS)
    parts = timed_reactions[["node", "post"]].assign(part=suspects / everybody)[suspects > 0]
    by_post = parts.groupby("post").max()
    return np.bincount(by_post["node"], by_post["part"], len(is_suspect))


def grade(
    seen: Observations, portraits: dict[Family, sparse.csr_array], is_flagged: np.ndarray, surprise: np.ndarray
) -> np.ndarray:
    """From 0 to 1."""
    is_suspect = is_flagged | (surprise >= _SUSPECT_SURPRISE)
    if min(is_suspect.sum(), (~is_suspect).sum()) >= _MIN_ACCOUNTS:
        features = sparse.hstack([*portraits.values(), _habits(seen.collection)], format="csr")
        likeness = _likeness_to_flagged(features, is_suspect)
    else:
        likeness = _closeness(portraits)
    normal_scores = stats.norm.ppf(stats.rankdata(likeness) / (len(likeness) + 1))
    evidence = np.log1p(surprise) + _COMPANY_WEIGHT * np.log1p(_company(seen.timed_reactions, is_suspect))
    return special.expit(_ORDINARY_LOG_ODDS + _SLOPE * (normal_scores + evidence))
