"""Accounts that have an item in common, and were also made together.

A creation date proves nothing, as real people arrive in waves and then talk of the same things. So either the accounts
were made minutes apart, which no wave does, or they write from the same templates more than once.
"""

import numpy as np
import pandas as pd

from io_pipeline.scoring.chance import binomial_surprise, count_near
from io_pipeline.scoring.collection import DAY, HOUR, MINUTE, Collection, Signs, duration, resolution_of
from io_pipeline.scoring.traces import Family, Trace

# The accounts of an ordinary collection were made over this long, or longer.
ORDINARY_SPAN_SECONDS = 5 * 365 * DAY
# Even the sharpest wave of real sign-ups takes this long.
_SHARPEST_WAVE_SECONDS = 2 * HOUR
_SCRIPT_WINDOWS = (MINUTE, 10 * MINUTE)
_BATCH_WINDOWS = (HOUR, DAY, 7 * DAY)
# Users of one app or phrase are of a similar age, which multiplies the odds of a similar date by up to this.
_AFFINITY = 5
# Fewer accounts with one text may be one person's, or chance.
_TEMPLATE_HOLDERS = 5
# A newcomer's greeting is one text, and whatever else the platform prompts comes in the first hours.
_GREETING_SECONDS = 2 * HOUR
_MIN_TEMPLATED = 2
# With few other accounts to compare with, this many imagined ones of ordinary age stand in.
_IMAGINED_ACCOUNTS = 10
_MIN_COMPANIONS = 2


def _dated_holders(collection: Collection, shares: pd.DataFrame, is_wanted: np.ndarray) -> pd.DataFrame:
    """In the order of `key`, in which holders of one item are as far apart as their creations, and others far."""
    created = collection.created.reindex(shares["node"]).to_numpy(float)
    is_kept = ~np.isnan(created) & is_wanted[shares["node"]] & (shares["holders"] > _MIN_COMPANIONS)
    holders = shares.loc[is_kept, ["node", "item"]].assign(created=created[is_kept].astype(np.int64))
    holders["key"] = (pd.factorize(holders["item"], sort=True)[0].astype(np.int64) << 33) + holders["created"]
    return holders.sort_values(["key", "node"], ignore_index=True)


def made_by_script(collection: Collection) -> Signs | None:
    is_exact = resolution_of(collection.created.reindex(range(collection.size), fill_value=0).to_numpy()) == 1
    if not is_exact.any():
        return None
    tests = []
    alike = {
        trace.things: collection.shares[trace.name] for trace in collection.traces(lambda trace: trace.is_specific)
    }
    # A farm has more templates than a batch has accounts.
    templated = np.flatnonzero(_templated_counts(collection))
    alike["habit of writing from templates"] = pd.DataFrame({"node": templated, "item": 0, "holders": len(templated)})
    for things, shares in alike.items():
        holders = _dated_holders(collection, shares, is_exact)
        keys = holders["key"].to_numpy()
        # Many accounts with the very same time show a default value.
        distinct = np.unique(keys)
        in_wave = count_near(keys, distinct, _SHARPEST_WAVE_SECONDS) - 1
        for window in _SCRIPT_WINDOWS:
            near = count_near(keys, distinct, window) - 1
            chance = 2 * window / _SHARPEST_WAVE_SECONDS
            tests.append(holders.assign(things=things, window=window, near=near, trials=in_wave, chance=chance))
    sentence = (
        "Of the {test.trials:,} accounts with the same {test.things} that were made within two hours of it, {test.near:,} "
        "were made within {window}, where a wave of real sign-ups would give {expected:.2g}."
    )
    return _best_tests(tests, sentence)


def _is_written(trace: Trace) -> bool:
    return trace.is_specific and trace.family != Family.SUBJECT


def _templated_counts(collection: Collection) -> np.ndarray:
    """By node: how many of its posts and descriptions follow a template."""
    templated = np.zeros(collection.size, np.int64)
    for trace in collection.traces(_is_written):
        shares = collection.shares[trace.name]
        acts = collection.acts[trace.name]
        is_templated = acts["item"].isin(shares.loc[shares["holders"] >= _TEMPLATE_HOLDERS, "item"])
        if "second" in acts:
            age = acts["second"].to_numpy() - collection.accounts["created_second"].to_numpy(float)[acts["node"]]
            is_templated &= ~(age < _GREETING_SECONDS)
        templated += np.bincount(acts.loc[is_templated, "node"], minlength=collection.size)
    return templated


def templated_batches(collection: Collection) -> Signs | None:
    if collection.created.empty:
        return None
    uses_templates = _templated_counts(collection) >= _MIN_TEMPLATED
    others = np.sort(collection.created[~uses_templates[collection.created.index]])

    tests = []
    for trace in collection.traces(_is_written):
        holders = _dated_holders(collection, collection.shares[trace.name], uses_templates)
        keys = holders["key"].to_numpy()
        created = holders["created"].to_numpy()
        trials = holders.groupby("item")["node"].transform("size") - 1
        for window in _BATCH_WINDOWS:
            imagined = _IMAGINED_ACCOUNTS * np.maximum(2 * window, resolution_of(created)) / ORDINARY_SPAN_SECONDS
            usual = (count_near(created, others, window) + imagined) / (len(others) + _IMAGINED_ACCOUNTS)
            # A window in which no other account happens to lie is no rarer than an ordinary one.
            usual = np.maximum(usual, imagined / _IMAGINED_ACCOUNTS)
            chance = _AFFINITY * usual / (1 - usual + _AFFINITY * usual)
            near = count_near(keys, keys, window) - 1
            tests.append(holders.assign(things=trace.things, window=window, near=near, trials=trials, chance=chance))
    sentence = (
        "Of the {test.trials:,} accounts with the same {test.things}, {test.near:,} were made within {window} of it, "
        "where chance gives {expected:.2g}."
    )
    return _best_tests(tests, sentence)


def _best_tests(tests: list[pd.DataFrame], sentence: str) -> Signs:
    """Each account's most surprising item and window, corrected for all that it had."""
    if not tests:
        return Signs()
    table = pd.concat(tests, ignore_index=True)
    attempts = np.bincount(table["node"])
    # The holder before it in `key`, or else the one after, is its link to the batch.
    is_close_before = table["key"].diff().between(0, table["window"])
    table["other"] = np.where(is_close_before, np.roll(table["node"], 1), np.roll(table["node"], -1))
    table = table[table["near"] >= _MIN_COMPANIONS]
    surprise = binomial_surprise(table["near"], table["trials"], table["chance"]) - np.log10(attempts[table["node"]])
    table = table.assign(surprise=surprise)[surprise > 0]
    best = table.sort_values("surprise", ascending=False, kind="stable").drop_duplicates("node")
    reasons = [
        sentence.format(test=test, window=duration(test.window), expected=test.chance * test.trials)
        for test in best.itertuples()
    ]
    return Signs(best[["node", "surprise"]].assign(reason=reasons), table[["node", "other"]])
