"""What each artefact of collection would let a model learn, and so must stay out of the score."""

from collections.abc import Iterable

from io_pipeline.evaluation.leakage import Leak
from io_pipeline.scoring.labelled.cohort import Cohort
from io_pipeline.scoring.terms import TERM_KINDS
from io_pipeline.studies.accounts.features import GROUPS

AGEING = ["account_age", *GROUPS["source"]]
_WRITING = [*GROUPS["stylometry"], "average_tweet_length", "cumulative_mentions_per_tweet"]
_PROFILE = ["account_age", "followers", "following", "language", "description_length", "description_language"]
_GAPS = ["share_within_5_minutes_of_the_last_post", "usual_seconds_between_posts_of_a_sitting"]
_VOLUME = ["retweet_fraction", "tweet_count", "posts_per_active_day"]
# Names of account features, and the names that signals and kinds of term are barred by.
_TAINTED = {
    "period": ["content", "graph", "dates", "clients", *AGEING],
    "time_precision": _GAPS,
    "dates_only": ["graph", "post_timing", *GROUPS["temporal"], *_GAPS],
    "unexpanded_links": ["graph", "links"],
    "no_links": ["graph", "links", "average_tweet_length"],
    "no_reposts": ["graph", "reposts", *_VOLUME, *_WRITING, *_GAPS],
    "no_replies": ["replies", "comment_share"],
    "hashed_mentions": ["mentions"],
    "capped_history": ["graph", "tweet_count", "no_of_sources"],
    "missing_text": ["content", *_WRITING],
    "missing_client": ["clients", *GROUPS["source"]],
    "missing_language": ["language"],
    "missing_profile": ["profile", *_PROFILE],
}


def tainted_by(leaks: Iterable[Leak]) -> set[str]:
    return {name for leak in leaks for name in _TAINTED.get(leak.cause, [])}


def lacking_in(cohort: Cohort) -> set[str]:
    """A feature that a collection lacks would be filled in for it alone, and so move its scores off the controls'."""
    habits = {str(name) for name, values in cohort.habits.items() if values.isna().all()}
    return habits | (set(TERM_KINDS) - set(cohort.terms.kinds_held_by(0)))
