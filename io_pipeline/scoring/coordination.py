"""From a collection to flags, groups and a ranking, with no labels at all.

Tests find the cores: accounts that show something which independent people do not, such as being alike in one trace
and agreeing in an unrelated one. The cores then grow, are sorted into groups, and grade everybody else.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special, stats

from io_pipeline.scoring import automation, batches, flashes, lockstep, repeats, shifts, sources
from io_pipeline.scoring.bursts import BURST_SECONDS, find_bursts
from io_pipeline.scoring.collection import Collection, Signs, duration
from io_pipeline.scoring.groups import find_groups
from io_pipeline.scoring.growth import grow
from io_pipeline.scoring.observations import Observations, observe
from io_pipeline.scoring.overt import overt_groups
from io_pipeline.scoring.resemblance import grade, portraits_of, without_timing
from io_pipeline.scoring.traces import Family


@dataclass(frozen=True)
class Test:
    # What the accounts that it flags have done.
    ground: str
    # None if the collection lacks what it needs.
    run: Callable[[Observations], Signs | None]


TESTS = {
    "copies": Test("posted the same texts", lambda seen: repeats.copied_texts(seen.collection, seen.names)),
    "replies": Test("answered the same posts", lambda seen: repeats.common_replies(seen.collection, seen.names)),
    "lockstep": Test("shared things in lockstep", lambda seen: lockstep.lockstep(seen.reactions, seen.names)),
    "sources": Test(
        "passed on many sources within minutes of each other",
        lambda seen: sources.many_sources(seen.collection, seen.names),
    ),
    "flashes": Test("shared things in sudden bunches", lambda seen: flashes.flashes(seen.timed_reactions)),
    "bots": Test(
        "passed on the same things like programs",
        lambda seen: automation.bot_networks(seen.bots, seen.reactions, seen.collection.size),
    ),
    "script": Test("were made minutes apart and post alike", lambda seen: batches.made_by_script(seen.collection)),
    "templates": Test(
        "were made together and use the same templates", lambda seen: batches.templated_batches(seen.collection)
    ),
    "batch shift": Test(
        "were made together and work one shift", lambda seen: shifts.batch_shifts(seen.batch_circles, seen.rhythms)
    ),
    "interest shift": Test(
        "have the same interests and work one shift",
        lambda seen: shifts.interest_shifts(seen.interest_circles, seen.batch_circles, seen.rhythms),
    ),
}
_GROUNDS_OF_MARKS = {
    Family.SUBJECT: "were added for what they share or discuss",
    Family.WORDING: "were added for their wording",
    Family.PROFILE: "were added for their profiles",
    Family.CREATION: "were added for when they were made",
    Family.TIMING: "were added for when they post, or for never posting",
}
_TESTS_OF_BATCHES = ("script", "templates", "batch shift")
_TIE_COLUMNS = ["node", "other", "within_seconds", "co_shares", "expected", "strength", "is_cited"]
# Scores are below the first if not flagged, and below the second in a group that looks overt.
_FLAGGED_SCORE = 0.5
_COVERT_SCORE = 0.75
# At this surprise, a flagged account is half way up its range.
_TELLING_SURPRISE = 10
# Evidence that falls short is told from a chance of 1 in 10.
_WORTH_TELLING = 1


@dataclass(frozen=True)
class Coordination:
    # By node: coordination_score, p_value, is_coordinated, cluster and reasons.
    accounts: pd.DataFrame
    # One row per pair: node, other, within_seconds, co_shares, expected and strength.
    ties: pd.DataFrame
    # The same and is_cited, for each tie that a reason of its node speaks of, whether or not that is flagged.
    told_ties: pd.DataFrame
    # Why each flagged account is flagged: node, ground, reason, and the p_value of a test.
    grounds: pd.DataFrame
    # cluster and looks_overt.
    overt: pd.DataFrame
    bursts: pd.DataFrame
    notes: list[str]


def judge(collection: Collection, false_discovery_rate: float) -> Coordination:
    seen = observe(collection)
    signs = {name: found for name, test in TESTS.items() if (found := test.run(seen)) is not None}
    findings = _findings(signs)
    surprise = findings.groupby("node")["surprise"].max().reindex(range(collection.size), fill_value=0).to_numpy()
    p_values = special.exp10(-surprise)
    is_core = stats.false_discovery_control(p_values) <= false_discovery_rate
    findings["is_decisive"] = findings["surprise"] >= surprise[is_core].min(initial=np.inf)
    decisive = findings[findings["is_decisive"]]

    shift_starts = decisive.dropna(subset="start").drop_duplicates("node").set_index("node")["start"].astype(int)
    joined = grow(seen, is_core, shift_starts)
    is_flagged = is_core.copy()
    is_flagged[joined["node"]] = True

    links = _links(signs, decisive)
    portraits = portraits_of(collection)
    groups = find_groups(is_flagged, links, without_timing(portraits))
    is_batch_made = np.isin(np.arange(collection.size), decisive.loc[decisive["test"].isin(_TESTS_OF_BATCHES), "node"])
    overt = overt_groups(collection, groups, is_batch_made)
    numbers = _numbers(groups, overt, surprise)
    why_overt = groups.map(overt).dropna()
    bursts, burst_sizes = find_bursts(collection)

    grades = grade(seen, portraits, is_flagged, surprise)
    accounts = pd.DataFrame({"p_value": p_values, "is_coordinated": is_flagged})
    accounts["coordination_score"] = _scores(grades, surprise, is_flagged, accounts.index.isin(why_overt.index))
    accounts["cluster"] = groups.map(numbers).astype("Int64")
    accounts["reasons"] = _reasons(findings, joined, why_overt, burst_sizes, is_flagged)
    overt_clusters = pd.DataFrame({"cluster": numbers[overt.index].to_numpy(), "looks_overt": overt.to_numpy()})
    notes = _notes(overt_clusters, bursts)
    told_ties = _counted(_links(signs, findings[findings["surprise"] >= _WORTH_TELLING]))
    return Coordination(accounts, _ties(links), told_ties, _grounds(decisive, joined), overt_clusters, bursts, notes)


def _findings(signs: dict[str, Signs]) -> pd.DataFrame:
    """test, node, surprise, reason and a shift's start, the most surprising first. Corrected for the number of tests."""
    empty = Signs().accounts.assign(test=pd.Series(dtype="str"), start=np.nan)
    findings = pd.concat([empty, *(one.accounts.assign(test=name) for name, one in signs.items())], ignore_index=True)
    findings["surprise"] -= np.log10(max(len(signs), 1))
    return findings[findings["surprise"] > 0].sort_values("surprise", ascending=False, kind="stable")


def _links(signs: dict[str, Signs], findings: pd.DataFrame) -> pd.DataFrame:
    """Of each test, those of the accounts in `findings`."""
    parts = [Signs().links]
    for name, found in findings.groupby("test"):
        links = signs[str(name)].links
        parts.append(links[links["node"].isin(found["node"])])
    return pd.concat(parts, ignore_index=True).reindex(columns=_TIE_COLUMNS)


def _counted(links: pd.DataFrame) -> pd.DataFrame:
    """The links that are ties, the strongest first."""
    ties = links.dropna().sort_values("strength", ascending=False, kind="stable")
    return ties.astype({"within_seconds": np.int64, "co_shares": np.int64, "is_cited": bool})


def _ties(links: pd.DataFrame) -> pd.DataFrame:
    """Each pair once, with its strongest test."""
    ties = _counted(links).drop(columns="is_cited")
    ends = np.sort(ties[["node", "other"]].to_numpy(), axis=1)
    return ties.assign(node=ends[:, 0], other=ends[:, 1]).drop_duplicates(["node", "other"])


def _grounds(decisive: pd.DataFrame, joined: pd.DataFrame) -> pd.DataFrame:
    of_tests = decisive.assign(
        ground=decisive["test"].map(lambda name: TESTS[name].ground), p_value=special.exp10(-decisive["surprise"])
    )
    of_marks = joined.assign(ground=joined["family"].map(_GROUNDS_OF_MARKS))
    return pd.concat([of_tests, of_marks])[["node", "ground", "reason", "p_value"]].astype({"ground": "str"})


def _numbers(groups: pd.Series, overt: pd.Series, surprise: np.ndarray) -> pd.Series:
    """By group: its number, from the most evidence down, and the covert ones first."""
    evidence = pd.Series(1 + np.log1p(surprise[groups.index])).groupby(groups.to_numpy()).sum()
    order = np.lexsort((-evidence.to_numpy(), evidence.index.isin(overt.index)))
    return pd.Series(np.arange(1, len(order) + 1), evidence.index[order])


def _scores(grades: np.ndarray, surprise: np.ndarray, is_flagged: np.ndarray, is_overt: np.ndarray) -> np.ndarray:
    evidence = surprise + grades
    within_range = evidence / (evidence + _TELLING_SURPRISE)
    as_overt = _FLAGGED_SCORE + (_COVERT_SCORE - _FLAGGED_SCORE) * within_range
    as_covert = _COVERT_SCORE + (1 - _COVERT_SCORE) * within_range
    return np.select([is_overt, is_flagged], [as_overt, as_covert], _FLAGGED_SCORE * grades)


def _reasons(
    findings: pd.DataFrame, joined: pd.DataFrame, why_overt: pd.Series, burst_sizes: pd.Series, is_flagged: np.ndarray
) -> list[list[str]]:
    reasons: list[list[str]] = [[] for _ in is_flagged]
    for mark in joined.itertuples():
        reasons[mark.node].append(mark.reason)
    for finding in findings[findings["surprise"] >= _WORTH_TELLING].itertuples():
        reasons[finding.node].append(finding.reason + ("" if finding.is_decisive else " That alone could be chance."))
    for node, reason in why_overt.items():
        reasons[node].append(f"Its group may be overt. {reason}")
    for node, size in burst_sizes.items():
        reasons[node].append(f"It posted in a burst: {size:,} accounts had one text within {duration(BURST_SECONDS)}.")
    return reasons


def _notes(overt: pd.DataFrame, bursts: pd.DataFrame) -> list[str]:
    notes = []
    if len(overt):
        notes.append(f"{len(overt):,} cluster(s) look overt, and rank below the others. The view clusters says why.")
    if len(bursts):
        largest = bursts.iloc[0]
        notes.append(
            f"{len(bursts):,} burst(s) of one text. In the largest, {largest['accounts']:,} accounts posted it within "
            f"{duration(BURST_SECONDS)} from {largest['started_at']:%Y-%m-%d %H:%M} UTC. See the view bursts."
        )
    return notes
