"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from io_pipeline.ingest.formats.declaration import Format, texts

TELEGRAM = Format(
    "Telegram Desktop",
    "telegram",
    ("container.messages id type date", "container.list phone_number date_unixtime"),
    sql="telegram",
    shape={
        **texts("id type date date_unixtime from from_id text"),
        **texts("forwarded_from forwarded_from_id reply_to_message_id reply_to_peer_id"),
        "container": texts("id"),
    },
    inner_shape=texts("type text href"),
    # A whole account has a list of chats.
    nested_in=("messages", "list"),
    needs_container=True,
)
