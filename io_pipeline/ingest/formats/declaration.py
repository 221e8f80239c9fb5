"""What a format declares, and the plain table, whose columns are ours."""

from dataclasses import dataclass, field
from typing import Any

# The fields to read from JSON, as DuckDB's `from_json` takes them.
Shape = dict[str, Any]

PROFILE_COLUMNS = (
    "account_name", "account_description", "account_language", "account_created_at",
    "follower_count", "following_count",
)  # fmt: skip
PLAIN_COLUMNS = (
    "account_id", "posted_at", "post_id", "text", "urls", "is_repost", "client", "platform", "kind", "title",
    "reposted_post_id", "reposted_account_id", "reply_to_post_id", "reply_to_account_id", "quoted_post_id",
    "language", "subreddit", "hashtags", "mentions", "like_count", "repost_count", "is_control",
    "time_of_day", "utc_offset", *PROFILE_COLUMNS,
)  # fmt: skip
LIST_COLUMNS = ("urls", "hashtags", "mentions")


@dataclass(frozen=True)
class Format:
    name: str
    platform: str | None
    # Any one of these sets of names identifies the format.
    signatures: tuple[str, ...]
    # Our name, and the format's names for it in order of preference.
    columns: dict[str, str] = field(default_factory=dict)
    sql: str = "table"
    # JSON that is no table is read in this shape.
    shape: Shape | None = None
    # For its SQL to parse what `shape` leaves as text.
    inner_shape: Shape | list[Shape] | None = None
    # A text that marks a record with other names for its keys, a pattern for those, and its replacement.
    renamed_keys: tuple[str, str, str] | None = None
    # The keys of lists, at any depth, whose items are records of their own.
    nested_in: tuple[str, ...] = ()
    # They are looked for if a file starts with one of these keys, by default the same.
    nested_if: tuple[str, ...] = ()
    # Each such record then has, as `container`, the fields that come before its list.
    needs_container: bool = False
    # A record may be a page of posts that need the rest of it. NAME_pages.sql counts them.
    is_paged: bool = False
    # For CSV without a header: a pattern for its first row, and the header that is meant.
    headers: dict[bytes, bytes] = field(default_factory=dict)
    date_order: str | None = None
    # Its times are UTC by definition, so --timezone is not for them.
    is_utc: bool = False

    def matches(self, names: set[str]) -> bool:
        return any(names.issuperset(signature.split()) for signature in self.signatures)


def texts(names: str) -> Shape:
    return dict.fromkeys(names.split(), "varchar")


PLAIN = Format(
    "plain table",
    None,
    ("account_id posted_at",),
    {name: name for name in PLAIN_COLUMNS} | {"time_of_day": "time_of_day time"},
)
