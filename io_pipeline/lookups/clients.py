"""What a Twitter client's name says: regular, scheduling, fake, or a near copy of a known one."""

from difflib import SequenceMatcher

REGULAR = ("Twitter Web Client", "Twitter for Android", "Twitter for iPhone", "Twitter for iPad", "Twitter Web App")
SCHEDULING = (
    "IFTTT",
    "TweetDeck",
    "dlvr.it",
    "Hootsuite",
    "Hootsuite Inc.",
    "Twibble",
    "Twibble.io",
    "SocialOomph",
    "Zapier.com",
)
# Model-labelled: genuine clients that are in lower case, are imitated, or resemble another by chance.
_OTHER_GENUINE = (
    "web", "mobile web", "txt", "twitterfeed", "twittbot.net", "twicca", "twidroid", "bitly", "bit.ly", "vk.com", "paper.li",
    "ask.fm", "tumblr", "foursquare", "erased", "iOS", "Instagram", "Facebook", "Buffer", "HTC Peep", "Twitter for iOS",
    "Twitter for Mac", "Twitter for Windows", "Twitter for Windows Phone", "Twitter for BlackBerry®", "Twitter for BlackBerry",
    "Twitter for Android Tablets", "Twitter for Websites", "Twitter for Advertisers", "Twitter Lite", "Twitter Ads",
    "Twitter Ads Composer", "Twitter Media Studio", "Tweetbot for iOS", "Tweetbot for iΟS", "Tweetbot for Mac",
    "TweetCaster for Android", "Plume for Android", "Fenix for Android", "Twitterrific for iOS", "TweetDeck Web App",
)  # fmt: skip
KNOWN = (*REGULAR, *SCHEDULING, *_OTHER_GENUINE)
_MIN_LIKENESS = 0.75


def is_fake(client: str) -> bool:
    """Stray spaces, or all in lower case. A script without case is never lower case."""
    return client not in KNOWN and (client != " ".join(client.split()) or client.islower())


def imitated(client: str) -> str | None:
    """The known client that this name is nearly, but not exactly, whatever the order of its words."""

    def likeness(known: str) -> float:
        ours, theirs = client.lower().split(), known.lower().split()
        if len(known) < 8:
            return float(ours == theirs)
        return max(
            SequenceMatcher(None, " ".join(a), " ".join(b)).ratio()
            for a, b in [(ours, theirs), (sorted(ours), sorted(theirs))]
        )

    closest = max(KNOWN, key=likeness)
    return closest if client not in KNOWN and likeness(closest) >= _MIN_LIKENESS else None
