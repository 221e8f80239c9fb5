"""Small invented collections with a known answer: teams that should be flagged, and crowds that should not.

Each method gives one kind of people as rows of a plain table. Concatenate some, and add them as one collection.
"""

from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from io_pipeline.simulate.words import words_without_grammar

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
_START = int(pd.Timestamp("2022-03-01").timestamp())
_DAYS = 60
# A tweet's id holds its time in milliseconds since this one, above the lowest 22 bits.
_TWITTER_EPOCH_MILLISECONDS = 1288834974657
_FIRST_IDEOGRAPH = 0x4E00
_IDEOGRAPHS = 2000
_EXCLAMATIONS = ("what a goal that was", "I cannot believe what I just saw", "the referee has lost it", "come on")
# Of a day's posts in one time zone, by hour.
_WAKING_HOURS = np.array([2, 1, 0.5, 0.3, 0.3, 0.5, 1.5, 3, 4, 5, 5, 5, 6, 5, 5, 5, 5, 6, 6, 7, 7, 7, 6, 4])


class Scene:
    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._words = np.array(words_without_grammar(), object)
        self._numbers = count()

    def _sentence(self, words: int = 12) -> str:
        """With Zipf's frequencies."""
        return " ".join(self._words[(len(self._words) ** self._random.random(words)).astype(int) - 1])

    def _ideographs(self) -> str:
        return "".join(chr(_FIRST_IDEOGRAPH + int(_IDEOGRAPHS**rank)) for rank in self._random.random(24))

    def _moments(self, size: int, days: int = _DAYS) -> np.ndarray:
        hours = self._random.choice(24, size, p=_WAKING_HOURS / _WAKING_HOURS.sum())
        return _START + self._random.integers(0, days, size) * DAY + hours * HOUR + self._random.integers(0, HOUR, size)

    def _delays(self, median_seconds: float, size: int) -> np.ndarray:
        return (median_seconds * self._random.lognormal(0, 0.8, size)).astype(int)

    def _post_id(self, second: int) -> str:
        return str(((int(second) * 1000 - _TWITTER_EPOCH_MILLISECONDS) << 22) + next(self._numbers) % 2**22)

    def _people(self, kind: str, size: int, made_within: int | None = None) -> pd.DataFrame:
        """Made over ten years, or in the given time before the collection starts."""
        names = [f"{kind}-{next(self._numbers)}" for _ in range(size)]
        created = _START - self._random.integers(1, made_within or 3650 * DAY, size)
        return pd.DataFrame({"account_id": names, "account_created_at": created})

    def _some(self, people: pd.DataFrame, share: float) -> pd.DataFrame:
        return people[self._random.random(len(people)) < share]

    def _posts(self, people: pd.DataFrame, seconds: Any, **columns: Any) -> pd.DataFrame:
        columns.setdefault("text", [self._sentence() for _ in range(len(people))])
        return people.assign(posted_at=seconds, **columns)

    def _with_own_lives(self, people: pd.DataFrame, *acts: pd.DataFrame) -> pd.DataFrame:
        authors = pd.concat([people] * 3)
        return pd.concat([self._posts(authors, self._moments(len(authors))), *acts], ignore_index=True)

    def strangers(self, size: int = 300) -> pd.DataFrame:
        """They talk of a few hashtags, and share breaking news within the hour."""
        people = self._people("stranger", size)
        acts = []
        for story, second in enumerate(self._moments(40)):
            readers = self._some(people, 0.1)
            texts = [f"{self._sentence()} #topic{story % 8} https://news.example/{story}" for _ in readers.index]
            acts.append(self._posts(readers, second + self._delays(20 * MINUTE, len(readers)), text=texts))
        return self._with_own_lives(people, *acts)

    def pasting_team(self, size: int, within_seconds: int = 2 * MINUTE, has_spaces: bool = True) -> pd.DataFrame:
        people = self._people("operator", size)
        acts = []
        for second in self._moments(10):
            writers = self._some(people, 0.9)
            seconds = second + self._random.integers(0, within_seconds, len(writers))
            acts.append(self._posts(writers, seconds, text=self._sentence() if has_spaces else self._ideographs()))
        return self._with_own_lives(people, *acts)

    def replying_team(self, size: int = 30) -> pd.DataFrame:
        """They answer the same posts in their own words, whenever each gets to it."""
        people = self._people("operator", size)
        acts = []
        for number, second in enumerate(self._moments(15)):
            writers = self._some(people, 0.8)
            target = {"reply_to_post_id": self._post_id(second), "reply_to_account_id": f"target-{number % 5}"}
            acts.append(self._posts(writers, second + self._delays(HOUR, len(writers)), **target))
        return self._with_own_lives(people, *acts)

    def boosting_team(self, size: int = 10) -> pd.DataFrame:
        """They repost together within a minute, some hours after each original."""
        people = self._people("operator", size)
        acts = []
        for second in self._moments(10):
            seconds = second + self._random.integers(HOUR, 9 * HOUR) + self._random.integers(0, MINUTE, size)
            acts.append(self._reposts(people, "client", second, seconds))
        return self._with_own_lives(people, *acts)

    def linking_team(self, size: int = 8) -> pd.DataFrame:
        """They post links to all manner of sites in their own words, a minute or two after an order."""
        people = self._people("operator", size)
        acts = []
        for number, second in enumerate(self._moments(30)):
            writers = self._some(people, 0.8)
            texts = [f"{self._sentence()} https://site{number}.example/story" for _ in writers.index]
            acts.append(self._posts(writers, second + self._delays(MINUTE, len(writers)), text=texts))
        return self._with_own_lives(people, *acts)

    def office(self, size: int = 60) -> pd.DataFrame:
        """Made in a week. They have no post in common, and all work from 02:00 to 10:00 UTC."""
        people = pd.concat([self._people("operator", size, 7 * DAY)] * 8)
        days = self._random.integers(0, _DAYS, len(people))
        return self._posts(people, _START + days * DAY + self._random.integers(2 * HOUR, 10 * HOUR, len(people)))

    def bots(self, size: int = 12) -> pd.DataFrame:
        """Every 45 minutes, each on its own clock, they repost something from one list of old posts."""
        people = self._people("operator", size)
        phases = self._random.integers(0, DAY, size)
        acts = [
            self._reposts(people, "client", _START - DAY - HOUR * step, _START + phases + 45 * MINUTE * step)
            for step in range(60)
        ]
        return pd.concat(acts, ignore_index=True)

    def farm(self, size: int = 200) -> pd.DataFrame:
        """Made in two days. Each posts twice, filling in one of a few templates."""
        people = pd.concat([self._people("operator", size, 2 * DAY)] * 2)
        templates = [(self._sentence(6), self._sentence(5)) for _ in range(5)]
        texts = [
            f"{before} {self._sentence(1)} {after} ${self._sentence(1).upper()}"
            for before, after in self._random.choice(templates, len(people))
        ]
        return self._posts(people, self._moments(len(people)), text=texts)

    def feeds(self, size: int = 6) -> pd.DataFrame:
        """A publisher's accounts, which post each of its headlines."""
        people = self._people("feed", size)
        acts = []
        for story, second in enumerate(self._moments(60)):
            headline = f"{self._sentence()} https://paper.example/{story}"
            acts.append(self._posts(people, second + self._random.integers(0, 20, size), text=headline))
        return pd.concat(acts, ignore_index=True)

    def _reposts(self, people: pd.DataFrame, star: str, published: int, seconds: np.ndarray) -> pd.DataFrame:
        original = {"reposted_post_id": self._post_id(published), "reposted_account_id": star}
        return self._posts(people, seconds, text=f"RT @{star}: {self._sentence()}", **original)

    def fans(self, median_seconds: float, stars: int = 1, size: int = 40, of_links: bool = False) -> pd.DataFrame:
        """Each passes on most of what the stars post, some habitually sooner than others. A link has no time of its own."""
        people = self._people("fan", size)
        slowness = pd.Series(self._random.lognormal(0, 0.3, size))
        first_star = next(self._numbers)
        acts = []
        for number, second in enumerate(self._moments(40)):
            keen = self._some(people, 0.8)
            seconds = second + (self._delays(median_seconds, len(keen)) * slowness[keen.index]).astype(int)
            star = f"star{first_star}_{number % stars}"
            link = f"https://{star}.example/{number}"
            acts.append(
                self._posts(keen, seconds, text=link) if of_links else self._reposts(keen, star, second, seconds)
            )
        return self._with_own_lives(people, *acts)

    def crowd(self, size: int, threads: int = 1, thread_length: int = 1) -> pd.DataFrame:
        """The same people repost each thread whole, within an hour of it."""
        people = self._people("fan", size)
        acts = []
        for second in self._moments(threads):
            seen = second + self._random.integers(10, HOUR, size)
            acts += [self._reposts(people, "star", second, seen + 2 * place) for place in range(thread_length)]
        return pd.concat(acts, ignore_index=True)

    def puzzle_players(self, size: int = 100) -> pd.DataFrame:
        """Each day they post their result through a share button, at their own usual time."""
        people = self._people("player", size)
        usual_times = pd.Series(self._moments(size, days=1))
        acts = []
        for day in range(30):
            players = self._some(people, 0.7)
            seconds = usual_times[players.index] + day * DAY + self._delays(10 * MINUTE, len(players))
            tries = self._random.integers(1, 7, len(players))
            texts = [
                f"I solved today's puzzle, number {day}, in {n} tries. Can you do better than that?" for n in tries
            ]
            acts.append(self._posts(players, seconds, text=texts))
        return self._with_own_lives(people, *acts)

    def signers(self, size: int = 200) -> pd.DataFrame:
        """Activists, who each sign about half of eight petitions in the hours after a mailing."""
        people = self._people("signer", size)
        acts = []
        for number, second in enumerate(self._moments(8)):
            signing = self._some(people, 0.5)
            text = f"{self._sentence()} - Sign the petition! https://petitions.example/{number}"
            acts.append(self._posts(signing, second + self._delays(2 * HOUR, len(signing)), text=text))
        return self._with_own_lives(people, *acts)

    def viewers(self, size: int = 150) -> pd.DataFrame:
        """They follow a weekly match, and react within a minute or two of each goal. Half use stock phrases or quote it."""
        people = self._people("viewer", size)
        acts = []
        for goal in range(32):
            second = _START + goal // 4 * 7 * DAY + 19 * HOUR + self._random.integers(0, 2 * HOUR)
            cheering = self._some(people, 0.4)
            quotation = self._sentence()
            choices = [*_EXCLAMATIONS, quotation]
            words = [self._random.choice([*choices, *map(self._sentence, [12] * 5)]) for _ in cheering.index]
            texts = [f"{one} #match #league #live" for one in words]
            acts.append(self._posts(cheering, second + self._delays(40, len(cheering)), text=texts))
        return self._with_own_lives(people, *acts)

    def newcomers(self, size: int = 300) -> pd.DataFrame:
        """They sign up on one day, greet in the same words, and repost the same welcome."""
        people = self._people("newcomer", size, DAY)
        arrival = people["account_created_at"]
        greetings = self._posts(people, arrival + self._delays(MINUTE, size), text="Just setting up my account! #hello")
        news = self._posts(people, self._moments(size, 5), text=[f"{self._sentence()} #newhere" for _ in range(size)])
        welcomes = self._reposts(people, "guide", _START - DAY, arrival + self._delays(HOUR, size))
        return self._with_own_lives(people, greetings, news, welcomes)

    def chain_letter(self, size: int = 500) -> pd.DataFrame:
        """Each posts one and the same text, all within ten minutes."""
        seconds = self._moments(1) + self._random.integers(0, 10 * MINUTE, size)
        return self._posts(self._people("sender", size), seconds, text=self._sentence())
