"""What each artefact of collection would let a model learn, and so must stay out of the fused score."""

from collections.abc import Iterable

from io_pipeline.evaluation.leakage import Leak
from io_pipeline.studies.accounts.features import GROUPS

_WRITING = [*GROUPS["stylometry"], "average_tweet_length", "cumulative_mentions_per_tweet"]
_LINKS = ["graph", "links", "domain", "url_domain", "meta_domain", "url_word_count", "url_path_length"]
_PROFILE = [
    "account_age",
    "followers",
    "following",
    "language",
    "description_length",
    "description_language",
    "account_timing",
]
_GAPS = ["share_within_5_minutes_of_the_last_post", "usual_seconds_between_posts_of_a_sitting"]
# Names of signals, of groups or columns of post features, and of account features.
_TAINTED = {
    "period": ["content", "graph", "account_age", "account_timing", *GROUPS["source"]],
    "time_precision": ["coordination", *_GAPS],
    "dates_only": ["coordination", "graph", "post_timing", *GROUPS["temporal"], *_GAPS],
    "unexpanded_links": _LINKS,
    "no_links": [*_LINKS, "url_count", "average_tweet_length"],
    "no_reposts": [
        "graph",
        "reposts",
        "is_repost",
        "retweet_fraction",
        "tweet_count",
        "posts_per_active_day",
        *_WRITING,
        *_GAPS,
    ],
    "no_replies": ["is_reply", "comment_share"],
    "hashed_mentions": ["mentions"],
    "capped_history": ["graph", "tweet_count", "no_of_sources"],
    "missing_text": ["content", *_WRITING],
    "missing_client": GROUPS["source"],
    "missing_profile": _PROFILE,
}
# The traces of the detector that each of those names takes with it.
_TRACES = {
    "links": ["link", "domain"],
    "reposts": ["repost", "fast_repost", "reposted_author", "amplified_account"],
    "is_reply": ["reply", "reply_target", "amplified_account"],
    "mentions": ["mention"],
    "account_age": ["creation"],
    "description_length": ["profile_text", "name_pattern"],
    GROUPS["source"][0]: ["client"],
}


def traces_barred_by(tainted: Iterable[str]) -> set[str]:
    return {trace for name in tainted for trace in _TRACES.get(name, [])}


def tainted_by(leaks: Iterable[Leak]) -> set[str]:
    return {name for leak in leaks for name in _TAINTED.get(leak.cause, [])}
