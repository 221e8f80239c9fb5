"""An account's habit beside the controls', in words and with its unit."""

from io_pipeline.studies.accounts.features import HOURS

_HOUR_FORMS = {name: f"makes {{}} of its posts in the hour from {hour:02}:00 UTC" for hour, name in enumerate(HOURS)}
_SHARE_FORMS = _HOUR_FORMS | {
    "retweet_fraction": "makes {} of its posts as reposts",
    "fraction_of_messages_by_fake_sources": "makes {} of its posts through apps that pose as official ones",
    "fraction_of_messages_by_regular_sources": "makes {} of its posts through the usual apps",
    "weekend_share": "makes {} of its posts at weekends",
    "comment_share": "makes {} of its posts as comments",
    "share_within_5_minutes_of_the_last_post": "makes {} of its posts within 5 minutes of the last",
}
_AMOUNT_FORMS = {
    "tweet_count": "has {} post(s)",
    "account_age": "was {} day(s) old at its last post",
    "followers": "has {} follower(s)",
    "following": "follows {} account(s)",
    "description_length": "has a profile text of {} character(s)",
    "cumulative_mentions_per_tweet": "names {} account(s) a post",
    "average_tweet_length": "writes {} character(s) a post",
    "average_tweet_word_count": "writes {} word(s) a post",
    "average_tweet_unique_words": "writes {} different word(s) a post",
    "average_tweet_stopword_count": "writes {} very common word(s), such as “the”, a post",
    "average_tweet_punctuation_count": "writes {} punctuation mark(s) a post",
    "average_word_length": "writes {} letter(s) a word",
    "average_sentence_length": "writes {} word(s) a sentence",
    "average_sentence_complexity": "scores {} for ease of reading (100 is very easy, 0 very hard)",
    "function_to_non_function_words_ratio": "writes {} grammar word(s), such as “of”, for each other word",
    "no_of_sources": "posts through {} app(s)",
    "usual_seconds_between_posts_of_a_sitting": "usually waits {} second(s) between the posts of a sitting",
    "posts_per_active_day": "makes {} post(s) on a day when it is active",
}
# The other habits are languages, whose numbers are only codes.
TOLD_HABITS = [*_SHARE_FORMS, *_AMOUNT_FORMS]


def _amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _share(value: float) -> str:
    if value == 0:
        return "none"
    return "under 0.1%" if value < 0.001 else f"{round(100 * value, 1):g}%"


def habit_in_words(name: str, value: float, usual: float) -> str:
    """`usual` is the controls' median."""
    if name in _SHARE_FORMS:
        return f"it {_SHARE_FORMS[name].format(_share(value))}, against {_share(usual)} for a typical control"
    form = _AMOUNT_FORMS[name].replace("(s)", "" if _amount(value) == "1" else "s")
    return f"it {form.format(_amount(value))}, against {_amount(usual)} for a typical control"
