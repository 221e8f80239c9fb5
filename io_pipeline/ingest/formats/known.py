"""Every format, in the order in which they are tried."""

from io_pipeline.ingest.formats import bluesky, data_sets, reddit, telegram, tool_tables, twitter_json

FORMATS = (
    data_sets.TAKEDOWN,
    reddit.BULK_DOWNLOADER,
    reddit.REDDIT,
    reddit.PUSHSHIFT_CSV,
    data_sets.FIVETHIRTYEIGHT,
    data_sets.SECKIN,
    tool_tables.TOOLKIT,
    twitter_json.V1,
    twitter_json.V2,
    twitter_json.SITE,
    twitter_json.SNSCRAPE,
    tool_tables.TWARC_CSV,
    tool_tables.FOURCAT_TWITTER,
    tool_tables.FOURCAT,
    tool_tables.TWINT,
    tool_tables.TCAT,
    tool_tables.MINET,
    bluesky.BLUESKY,
    bluesky.MINET_BLUESKY,
    telegram.TELEGRAM,
)
USERS_FORMATS = (data_sets.TAKEDOWN_USERS, reddit.REDDIT_USERS)
