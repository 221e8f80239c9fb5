"""What is simulated: the operations, the campaigns that collect them, and how large it all is."""

from dataclasses import dataclass, field

TOPICS = ("politics", "world", "sport", "music", "shopping", "daily")
DOMAINS_PER_TOPIC = 150
DOMAINS_PER_OPERATION = 6
CLIENTS = (
    "Twitter for iPhone", "Twitter for Android", "Twitter Web Client", "Twitter for iPad", "TweetDeck",
    "Hootsuite", "dlvr.it", "IFTTT", "Twitter for  Android", " Twitter for iOS",
)  # fmt: skip
# How a group's members pass on an item: in their own words, word for word, with a word changed,
# in their own words under the item's hashtags, or as a repost.
OWN_WORDS, COPY, EDITED_COPY, SAME_HASHTAGS, REPOST = range(5)


@dataclass(frozen=True)
class Operation:
    name: str
    # The median time from an order to an account's post.
    delay_seconds: float
    # How often it uses each way of passing on an item.
    tactics: tuple[float, float, float, float, float]
    own_domain_share: float
    peak_hour: float
    client: str


OPERATIONS = (
    Operation("amber", 15, (0.3, 0.5, 0.0, 0.0, 0.2), 0.5, 10, "TweetDeck"),
    Operation("basalt", 180, (0.2, 0.0, 0.1, 0.0, 0.7), 0.3, 14, "Twitter for  Android"),
    Operation("cobalt", 900, (0.3, 0.0, 0.3, 0.4, 0.0), 0.4, 5, "Twitter Web Client"),
    # Planted in the unlabelled collection, and in no labelled campaign.
    Operation("dusk", 120, (0.3, 0.1, 0.2, 0.1, 0.3), 0.35, 12, " Twitter for iOS"),
)


@dataclass(frozen=True)
class Population:
    """One campaign: its share of all accounts, and the share of each kind of account in it."""

    campaign: str
    role: str
    share: float
    # Of: ordinary, political, fan, feed_bot, operator.
    kinds: dict[str, float]
    operation: str | None = None
    released: str | None = None
    platform: str = "twitter"


def _releases(operation: str, *months: str) -> list[Population]:
    return [
        Population(f"sim-{operation}-{number}", "io", 0.05, {"operator": 1}, operation, month)
        for number, month in enumerate(months, 1)
    ]


STANDARD = (
    *_releases("amber", "2020-01", "2020-09"),
    *_releases("basalt", "2020-02", "2020-10"),
    *_releases("cobalt", "2020-03", "2020-11"),
    Population("sim-random", "control", 0.21, {"ordinary": 0.7, "fan": 0.2, "feed_bot": 0.1}),
    Population("sim-political", "control", 0.17, {"political": 0.7, "fan": 0.15, "feed_bot": 0.15}),
    Population("sim-reddit-io", "io", 0.04, {"operator": 1}, "amber", "2020-01", "reddit"),
    Population(
        "sim-reddit-control", "control", 0.1, {"ordinary": 0.5, "political": 0.35, "fan": 0.15}, platform="reddit"
    ),
    Population(
        "sim-collection",
        "unlabelled",
        0.18,
        {"ordinary": 0.35, "political": 0.3, "fan": 0.12, "feed_bot": 0.05, "operator": 0.18},
        "dusk",
    ),
)


@dataclass(frozen=True)
class Simulation:
    seed: int = 0
    accounts: int = 900
    months: int = 5
    # For each account and active month, on average.
    posts_per_month: float = 45
    words_per_post: float = 12
    first_month: str = "2019-01"
    # Each month, this many accounts share one link within about an hour.
    viral_shares: int = 0
    populations: tuple[Population, ...] = field(default=STANDARD)
