"""Tasks 1 to 5 and their variations: which rows train, and which test, in one month."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from io_pipeline.evaluation.splits import account_ranks, is_first_half, split_rows
from io_pipeline.lake.campaigns import Campaign, releases_of
from io_pipeline.lake.months import shift_month
from io_pipeline.settings import ContentSettings

MAIN_VARIANT = "monthly"
# Which experiments there are does not depend on the month.
_ANY_MONTH = "2020-01"


@dataclass(frozen=True)
class Side:
    """The IO campaigns, platform and period of a training or a test set."""

    campaigns: tuple[str, ...]
    platform: str
    start: pd.Timestamp
    end: pd.Timestamp

    @property
    def label(self) -> str:
        return f"{'+'.join(self.campaigns)} ({self.platform})"


@dataclass(frozen=True)
class Experiment:
    task: str
    operation: str
    train: Side
    test: Side
    controls: tuple[str, ...]
    variant: str = MAIN_VARIANT


@dataclass(frozen=True)
class Split:
    """Row numbers."""

    train: np.ndarray
    test: np.ndarray


def _span(first_month: str, last_month: str) -> dict[str, pd.Timestamp]:
    return {"start": pd.Timestamp(first_month), "end": pd.Timestamp(shift_month(last_month, 1))}


class Plan:
    """The experiments that some campaigns allow. `platforms` has each campaign's platforms."""

    def __init__(self, campaigns: list[Campaign], platforms: dict[str, list[str]], settings: ContentSettings) -> None:
        self.platforms, self.settings = platforms, settings
        self.releases = releases_of(campaign for campaign in campaigns if campaign.role == "io")
        self.controls = [campaign.name for campaign in campaigns if campaign.role == "control"]

    def _on(self, platform: str, names: list[str]) -> tuple[str, ...]:
        return tuple(name for name in names if platform in self.platforms.get(name, []))

    def _main(self, month: str) -> Iterator[Experiment]:
        this, previous = _span(month, month), _span(*[shift_month(month, -1)] * 2)
        for operation, releases in self.releases.items():
            names = [name for release in releases for name in release]
            platforms = sorted({platform for name in names for platform in self.platforms.get(name, [])})
            sides = [Side(self._on(one, names), one, **this) for one in platforms if self._on(one, self.controls)]
            for side in sides:
                pairs = [("1", side, side), *((task, replace(side, **previous), side) for task in "23")]
                first, *later = (held for release in releases if (held := self._on(side.platform, release)))
                if later:
                    pairs.append(("4", replace(side, campaigns=first), replace(side, campaigns=sum(later, ()))))
                pairs += [("5", other, side) for other in sides if other is not side]
                for task, train, test in pairs:
                    controls = self._on(train.platform, self.controls) + self._on(test.platform, self.controls)
                    if task in self.settings.tasks:
                        yield Experiment(task, operation, train, test, tuple(dict.fromkeys(controls)))

    def experiments(self, month: str) -> Iterator[Experiment]:
        variations, week = self.settings.variations, pd.Timedelta(days=7)
        for main in self._main(month):
            yield main
            if main.task == "3" and "three_months" in variations:
                train = replace(main.train, **_span(shift_month(month, -3), shift_month(month, -1)))
                yield replace(main, train=train, variant="three-month training")
            if main.task == "3" and "weekly" in variations:
                # A week runs from Monday, and belongs to the month in which it ends.
                for sunday in pd.date_range(main.test.start, main.test.end, freq="W-SUN", inclusive="left"):
                    end = sunday + pd.Timedelta(days=1)
                    train = replace(main.train, start=end - 2 * week, end=end - week)
                    yield replace(
                        main, train=train, test=replace(main.test, start=end - week, end=end), variant="weekly"
                    )
            if main.task != "5" and "each_control" in variations and len(main.controls) > 1:
                yield from (replace(main, controls=(name,), variant=f"against {name}") for name in main.controls)

    def has_experiments(self) -> bool:
        return any(self._main(_ANY_MONTH))

    def unsupported(self) -> list[str]:
        """Why a task, or a campaign, takes no part."""
        notes = [
            f"{name} is on {platform}, where no control campaign is (see --platform)."
            for releases in self.releases.values()
            for release in releases
            for name in release
            for platform in self.platforms.get(name, [])
            if not self._on(platform, self.controls)
        ]
        possible = {experiment.task for experiment in self._main(_ANY_MONTH)}
        needs = {
            "4": "two releases of one operation (--operation, --released)",
            "5": "one operation, and controls, on two platforms",
        }
        return notes + [
            f"Task {task} needs {need}." for task, need in needs.items() if task in set(self.settings.tasks) - possible
        ]


class Splitter:
    """`posts` has each row's campaign, platform, account_id, posted_at and post_key."""

    def __init__(self, posts: pd.DataFrame, seed: int, settings: ContentSettings) -> None:
        self.times, self.settings = posts["posted_at"].to_numpy(), settings
        self.held = posts.groupby(["campaign", "platform"]).indices
        self.accounts = posts.groupby(["platform", "account_id"], sort=False).ngroup().to_numpy()
        self.ranks = account_ranks(posts.drop_duplicates(["platform", "account_id"]), seed)
        # A control account stays in its half in every month and task.
        self.trains_as_control = is_first_half(self.ranks)[self.accounts]
        self.draws = pd.util.hash_array(posts["post_key"].to_numpy(np.uint64) ^ np.uint64(seed))

    def _rows(self, side: Side, campaigns: tuple[str, ...]) -> np.ndarray:
        rows = np.concatenate([self.held.get((name, side.platform), np.zeros(0, np.int64)) for name in campaigns])
        times = self.times[rows]
        return np.sort(rows[(times >= side.start.to_numpy()) & (times < side.end.to_numpy())])

    def _drawn(self, rows: np.ndarray, count: int) -> np.ndarray:
        return rows[np.argsort(self.draws[rows], kind="stable")[:count]]

    def split(self, experiment: Experiment) -> Split:
        train_io, test_io = (self._rows(side, side.campaigns) for side in (experiment.train, experiment.test))
        if experiment.task == "1":
            tested, _ = split_rows(np.unique(self.accounts[test_io]), self.ranks, 0.5)
            is_tested = np.isin(self.accounts[test_io], tested)
            train_io, test_io = test_io[~is_tested], test_io[is_tested]
        elif experiment.task == "3":
            test_io = test_io[~np.isin(self.accounts[test_io], self.accounts[train_io])]
        test_controls = self._rows(experiment.test, experiment.controls)
        pools = [
            rows[self.trains_as_control[rows]]
            for rows in (self._rows(experiment.train, (name,)) for name in experiment.controls)
        ]

        ratio = self.settings.controls_per_io_post
        io_count = min(len(train_io), int(sum(map(len, pools)) / ratio))
        wanted, train = round(io_count * ratio), [self._drawn(train_io, io_count)]
        # Evenly, from the smallest campaign up, so that the larger ones make up for what it lacks.
        for left, pool in zip(range(len(pools), 0, -1), sorted(pools, key=len), strict=True):
            train.append(self._drawn(pool, wanted // left))
            wanted -= len(train[-1])
        test = [test_io, test_controls[~self.trains_as_control[test_controls]]]
        return Split(np.sort(np.concatenate(train)), np.sort(np.concatenate(test)))
