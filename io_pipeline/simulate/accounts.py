"""Simulated accounts and their habits. Operators differ from others only by degree, and some not at all."""

import numpy as np
import pandas as pd

from io_pipeline.simulate.world import CLIENTS, OPERATIONS, TOPICS, Population, Simulation

CAMOUFLAGED_SHARE = 0.3
FORMATS = ("takedown", "twitter_v1", "table")
_GROUP_SIZES = {"operator": 11, "fan": 14, "feed_bot": 4}
# Interest in each topic, as Dirichlet weights.
_INTERESTS = {
    "ordinary": (0.5, 0.5, 1, 1, 0.7, 3),
    "political": (3, 1.5, 0.4, 0.3, 0.2, 1.2),
    "fan": (0.7, 0.5, 1.5, 1.5, 0.4, 2),
    "feed_bot": (1.5, 1.5, 0.7, 0.3, 0.7, 0.2),
    "operator": (3, 2, 0.4, 0.3, 0.1, 0.8),
}
_CLIENT_SHARES = (0.36, 0.3, 0.2, 0.05, 0.05, 0.03, 0.004, 0.004, 0.001, 0.001)


def simulate_accounts(simulation: Simulation, random: np.random.Generator) -> pd.DataFrame:
    parts = [
        _of_one_kind(population, kind, size, random)
        for population in simulation.populations
        for kind, share in population.kinds.items()
        if (size := round(simulation.accounts * population.share * share))
    ]
    accounts = pd.concat(parts, ignore_index=True)
    size, months = len(accounts), simulation.months
    is_late = random.random(size) < 0.3
    return accounts.assign(
        account=np.arange(size),
        # Ids and formats are dealt without regard to class.
        number=10**8 + random.choice(9 * 10**8, size, replace=False),
        format=np.where(accounts["platform"] == "reddit", "reddit", random.choice(FORMATS, size)),
        team=pd.factorize(accounts["team"])[0],
        first_month=np.where(is_late, random.integers(0, months, size), 0),
        posts_per_month=simulation.posts_per_month * random.lognormal(-0.1, 0.45, size),
    )


def _of_one_kind(population: Population, kind: str, size: int, random: np.random.Generator) -> pd.DataFrame:
    number = next((n for n, known in enumerate(OPERATIONS) if known.name == population.operation), -1)
    is_operator = kind == "operator"
    is_camouflaged = is_operator & (random.permutation(size) < round(CAMOUFLAGED_SHARE * size))
    # A camouflaged operator has a private person's habits, and only now and then follows an order.
    habits = np.where(is_camouflaged, random.choice(["ordinary", "political"], size), kind)
    is_overt, is_bot = habits == "operator", habits == "feed_bot"
    client = random.choice(len(CLIENTS), size, p=_CLIENT_SHARES)
    client[is_bot] = random.choice([CLIENTS.index("dlvr.it"), CLIENTS.index("IFTTT")], is_bot.sum())
    client[is_overt & (random.random(size) < 0.5)] = CLIENTS.index(OPERATIONS[number].client)
    peak_hour = np.where(is_overt, random.normal(OPERATIONS[number].peak_hour, 3, size), random.normal(18, 5, size))
    interests = random.gamma(np.array([_INTERESTS[habit] for habit in habits])) + 1e-6
    teams = random.permutation(size) % max(1, round(size / _GROUP_SIZES.get(kind, 1)))
    # A takedown seldom catches a whole team, so some teams go on into the operation's next release.
    owners = np.where(
        is_operator & (teams % 4 != 3), f"{population.operation} {population.platform}", population.campaign
    )
    return pd.DataFrame(
        {
            "campaign": population.campaign,
            "platform": population.platform,
            "kind": kind,
            "is_camouflaged": is_camouflaged,
            "operation": number if is_operator else -1,
            "team": [f"{owner} {kind} {team}" for owner, team in zip(owners, teams, strict=True)]
            if kind in _GROUP_SIZES
            else None,
            "loyalty": np.select(
                [is_camouflaged, is_bot], [random.uniform(0.05, 0.2, size), 0.95], random.uniform(0.35, 0.85, size)
            ),
            "peak_hour": peak_hour % 24,
            "client": client,
            "second_client": random.choice(len(CLIENTS), size, p=_CLIENT_SHARES),
            "link_rate": np.where(is_bot, 0.95, random.beta(4, 5, size)),
            "repost_rate": np.where(is_bot, 0, random.beta(2, 5, size)),
            "reply_rate": np.where(is_bot, 0, random.beta(np.where(is_overt, 1.3, 2), 7)),
            "hashtag_rate": random.beta(np.where(is_overt, 2, 1.2), 5),
            # The share of words from an operation's own vocabulary, which others also use a little.
            "jargon_rate": random.beta(np.where(is_overt, 3, 1), 40),
            "jargon": np.where(is_overt, number, random.integers(0, len(OPERATIONS), size)),
            "age_days": random.lognormal(np.where(is_overt, 6.2, 7), 0.8).clip(1, 3600).astype(int),
            "followers": random.lognormal(5.5, 1.8, size).astype(int),
            "following": random.lognormal(np.where(is_overt, 6.1, 5.7), 1.1).astype(int),
            **dict(zip(TOPICS, (interests / interests.sum(axis=1, keepdims=True)).T, strict=True)),
        }
    )
