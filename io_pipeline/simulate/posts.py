"""One simulated month: who posts what, and when.

A story is something to pass on: a link, a text, or both. People find stories by themselves over hours,
breaking news reaches many at once, and teams (operators, fans, feed bots) share theirs together.
"""

import numpy as np
import pandas as pd

from io_pipeline.lake.months import first_second, shift_month
from io_pipeline.simulate.world import (
    COPY,
    DOMAINS_PER_OPERATION,
    DOMAINS_PER_TOPIC,
    OPERATIONS,
    OWN_WORDS,
    REPOST,
    TOPICS,
    Simulation,
)

_DAY = 86_400
_STORY_LIFE_SECONDS = 12 * 3600
_BREAKING_AUDIENCE = 80
_FAN_TACTICS = (0.45, 0.05, 0, 0.1, 0.4)
_STORY_COLUMNS = ["story", "story_second", "topic", "domain", "story_author"]


class Month:
    def __init__(self, simulation: Simulation, accounts: pd.DataFrame, number: int) -> None:
        self.simulation, self.random = simulation, np.random.default_rng([simulation.seed, 1, number])
        self.accounts = accounts[accounts["first_month"] <= number]
        month = shift_month(simulation.first_month, number)
        self.start, self.end = first_second(month), first_second(shift_month(month, 1))
        self.team_stories_per_month = 0.5 * simulation.posts_per_month

    def posts(self) -> pd.DataFrame:
        """One row per post: account, second, manner, is_reply, and its story's columns."""
        ordered, team_posts = self._team_activity()
        posts = pd.concat([team_posts, self._breaking_news(), self._own_finds(ordered)], ignore_index=True)
        return posts[posts["second"].between(self.start, self.end - 1)].sort_values("second", kind="stable")

    def _seconds(self, peak_hours: np.ndarray) -> np.ndarray:
        hours = (peak_hours + self.random.vonmises(0, 1.2, len(peak_hours)) * 12 / np.pi) % 24
        days = self.random.integers(0, (self.end - self.start) // _DAY, len(peak_hours))
        return self.start + days * _DAY + (hours * 3600).astype(np.int64)

    def _stories(self, seconds: np.ndarray, topics: np.ndarray) -> pd.DataFrame:
        size = len(seconds)
        rank = (DOMAINS_PER_TOPIC ** self.random.random(size)).astype(int) - 1
        return pd.DataFrame(
            {
                "story": self.random.integers(0, 2**62, size),
                "story_second": seconds,
                "topic": topics,
                "domain": topics * DOMAINS_PER_TOPIC + rank,
                # A public figure, who is in no campaign.
                "story_author": 1000 + topics * DOMAINS_PER_TOPIC + rank,
            }
        )

    def _shares(
        self, stories: pd.DataFrame, accounts: np.ndarray, seconds: np.ndarray, manners: np.ndarray | int
    ) -> pd.DataFrame:
        return stories[_STORY_COLUMNS].assign(
            account=accounts, second=np.asarray(seconds, np.int64), manner=manners, is_reply=False
        )

    def _team_activity(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The operators' stories, which others may come across, and every team's posts."""
        random, members = self.random, self.accounts[self.accounts["team"] >= 0]
        teams = members.groupby("team").agg(
            kind=("kind", "first"),
            operation=("operation", "first"),
            hour=("peak_hour", "median"),
            lead=("number", "first"),
        )
        orders = teams.loc[teams.index.repeat(random.poisson(self.team_stories_per_month, len(teams)))].reset_index()
        size, operation = len(orders), orders["operation"].to_numpy()
        is_operator, is_feed = operation >= 0, (orders["kind"] == "feed_bot").to_numpy()
        topics = np.where(is_operator, random.integers(0, 2, size), orders["team"] % 4)
        stories = self._stories(self._seconds(orders["hour"].to_numpy()), topics)

        def by_operation(field: str) -> np.ndarray:
            return np.array([getattr(known, field) for known in OPERATIONS])[operation]

        own_domains = len(TOPICS) * DOMAINS_PER_TOPIC + operation * DOMAINS_PER_OPERATION
        stories["domain"] = np.select(
            [
                is_feed,
                is_operator & (random.random(size) < by_operation("own_domain_share")),
                random.random(size) < 0.2,
            ],
            [
                topics * DOMAINS_PER_TOPIC + orders["team"] % 7,
                own_domains + random.integers(0, DOMAINS_PER_OPERATION, size),
                -1,
            ],
            stories["domain"],
        )
        stories["story_author"] = np.where(random.random(size) < 0.5, orders["lead"], stories["story_author"])
        tactics = np.where(is_operator[:, None], by_operation("tactics"), _FAN_TACTICS)
        stories = stories.assign(
            team=orders["team"],
            way=np.where(is_feed, COPY, _choose(tactics, random)),
            delay=np.select(
                [is_operator, is_feed], [by_operation("delay_seconds"), 400], 3000 + orders["team"] % 5 * 1500
            ),
        )
        calls = stories.merge(members[["team", "account", "loyalty", "is_camouflaged"]], on="team")
        is_too_revealing = calls["is_camouflaged"] & (calls["domain"] >= len(TOPICS) * DOMAINS_PER_TOPIC)
        calls = calls[(random.random(len(calls)) < calls["loyalty"]) & ~is_too_revealing]
        seconds = calls["story_second"] + calls["delay"] * random.lognormal(0, 0.9, len(calls))
        return stories[is_operator], self._shares(calls, calls["account"].to_numpy(), seconds, calls["way"].to_numpy())

    def _breaking_news(self) -> pd.DataFrame:
        """Crowds of strangers share one link within the hour, the active and the political most often."""
        random, accounts = self.random, self.accounts
        audience = max(1, min(_BREAKING_AUDIENCE, len(accounts) // 8))
        count = round(0.06 * accounts["posts_per_month"].sum() / audience)
        sizes = random.poisson(audience, count)
        if self.simulation.viral_shares:
            sizes = np.append(sizes, self.simulation.viral_shares)
        stories = self._stories(self._seconds(np.full(len(sizes), 16.0)), random.integers(0, 2, len(sizes)))
        stories = stories.loc[stories.index.repeat(sizes)]
        weights = (accounts["posts_per_month"] * (0.15 + accounts["politics"] + accounts["world"])).to_numpy()
        sharers = accounts.iloc[random.choice(len(accounts), len(stories), p=weights / weights.sum())]
        manners = np.where(random.random(len(stories)) < sharers["repost_rate"].to_numpy() + 0.2, REPOST, OWN_WORDS)
        seconds = stories["story_second"] + random.exponential(1200, len(stories))
        return self._shares(stories, sharers["account"].to_numpy(), seconds, manners)

    def _own_finds(self, ordered: pd.DataFrame) -> pd.DataFrame:
        random, accounts = self.random, self.accounts
        # Team members post less by themselves, so that their totals do not give them away.
        team_posts = (accounts["team"] >= 0) * accounts["loyalty"] * self.team_stories_per_month
        counts = random.poisson(
            np.maximum(0.94 * accounts["posts_per_month"] - team_posts, 0.2 * accounts["posts_per_month"])
        )
        columns = ["account", "peak_hour", "link_rate", "repost_rate", "reply_rate", *TOPICS]
        authors = accounts[columns].iloc[np.repeat(np.arange(len(accounts)), counts)]
        size = len(authors)
        seconds, topics = (
            self._seconds(authors["peak_hour"].to_numpy()),
            _choose(authors[list(TOPICS)].to_numpy(), random),
        )

        supply = max(size // 6, 10 * len(TOPICS))
        news = self._stories(random.integers(self.start - _DAY, self.end, supply), np.arange(supply) % len(TOPICS))
        pool = pd.concat([news, ordered[_STORY_COLUMNS]]).sort_values(["topic", "story_second"], kind="stable")
        # Each post picks, by popularity, among its topic's stories of the last hours.
        places = pool["topic"].to_numpy() * 2**32 + pool["story_second"].to_numpy()
        popularity = np.append(0, np.cumsum(random.lognormal(0, 1.2, len(pool))))
        first, last = (np.searchsorted(places, topics * 2**32 + seconds - back) for back in (_STORY_LIFE_SECONDS, 0))
        picks = np.searchsorted(popularity, random.uniform(popularity[first], popularity[last]), side="right") - 1
        found = pool.iloc[picks.clip(0, len(pool) - 1)]

        is_repost = (random.random(size) < authors["repost_rate"].to_numpy()) & (first < last)
        manners = np.select([is_repost, random.random(size) < 0.04], [REPOST, COPY], OWN_WORDS)
        posts = self._shares(found, authors["account"].to_numpy(), seconds, manners)
        has_link = np.where(is_repost, found["story"] % 5 < 3, random.random(size) < authors["link_rate"].to_numpy())
        is_reply = ~is_repost & (random.random(size) < authors["reply_rate"].to_numpy())
        return posts.assign(domain=np.where(has_link, posts["domain"], -1), is_reply=is_reply)


def _choose(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A column for each row, with the row's weights as chances."""
    return (weights.cumsum(axis=1)[:, :-1] < random.random(len(weights))[:, None]).sum(axis=1)
