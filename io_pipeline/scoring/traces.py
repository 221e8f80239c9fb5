"""The traces: the kinds of thing that accounts can have in common. Each has its query in sql/traces/."""

from dataclasses import dataclass
from enum import StrEnum


class Family(StrEnum):
    """Traces of one family rise and fall together, so two of them are not two pieces of evidence."""

    SUBJECT = "subject"
    WORDING = "wording"
    PROFILE = "profile"
    CREATION = "creation"
    TIMING = "timing"


@dataclass(frozen=True)
class Trace:
    name: str
    family: Family
    # Its items, as in "accounts with the same ...".
    things: str
    # An item is one particular thing, such as a link, and not a standing interest, such as a site.
    is_specific: bool = False
    # An item is something public that people react to, so the moment of each share can be tested.
    is_timed: bool = False
    # An item is a choice of words, which anybody may hit on, and not a thing that was published.
    is_words: bool = False
    # An item says what an account is about.
    is_topic: bool = False


TRACES = (
    Trace("link", Family.SUBJECT, "links", is_specific=True, is_timed=True),
    Trace("repost", Family.SUBJECT, "reposts", is_specific=True, is_timed=True),
    Trace("reply", Family.SUBJECT, "posts replied to", is_specific=True, is_timed=True),
    Trace("hashtag_sequence", Family.SUBJECT, "sequences of hashtags", is_timed=True, is_words=True),
    Trace("fast_repost", Family.SUBJECT, "authors reposted at once"),
    Trace("reposted_author", Family.SUBJECT, "authors reposted", is_topic=True),
    Trace("reply_target", Family.SUBJECT, "accounts replied to", is_topic=True),
    Trace("mention", Family.SUBJECT, "accounts mentioned", is_topic=True),
    Trace("hashtag", Family.SUBJECT, "hashtags", is_topic=True),
    Trace("subreddit", Family.SUBJECT, "subreddits", is_topic=True),
    Trace("domain", Family.SUBJECT, "sites linked to", is_topic=True),
    Trace("amplified_account", Family.SUBJECT, "accounts of the collection boosted"),
    Trace("text", Family.WORDING, "texts or templates", is_specific=True, is_timed=True, is_words=True),
    Trace("profile_text", Family.PROFILE, "profile text", is_specific=True),
    Trace("name_pattern", Family.PROFILE, "name apart from its number"),
    Trace("client", Family.PROFILE, "posting programs"),
    Trace("creation", Family.CREATION, "date of creation"),
    Trace("working_hours", Family.TIMING, "hours of the day"),
    Trace("activity", Family.TIMING, "active days"),
)
TRACE_BY_NAME = {trace.name: trace for trace in TRACES}
