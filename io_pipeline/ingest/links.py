"""Gives each link one identity, however it was written or wrapped. The rules are in sql/links/."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from io_pipeline.lake.database import Database

# A link from an AMP cache may be passed on through Google, and then through Facebook.
_MOST_WRAPPINGS = 4


class CanonicalLink(NamedTuple):
    written: str
    unwrapped: str
    host: str | None
    url: str


def identify_links(database: Database) -> None:
    """From the table `links` to the table `canonical_links`."""
    import pyarrow as pa

    database.table("links/unwrapped_links")
    for _ in range(_MOST_WRAPPINGS):
        if not database.row("links/unwrap")["Count"]:
            break
    database.table("links/cut_links")
    database.table("links/link_origins")
    hosts = [host for (host,) in database.run("links/punycode_hosts").fetchall()]
    schema = pa.schema({"written_host": pa.string(), "decoded_host": pa.string()})
    database.register("decoded_hosts", pa.table([hosts, [*map(_decoded_host, hosts)]], schema=schema))
    database.table("links/canonical_links")


def _decoded_host(host: str) -> str:
    return ".".join(map(_decoded_label, host.split(".")))


def _decoded_label(label: str) -> str:
    with suppress(UnicodeError):
        decoded = label[4:].encode().decode("punycode") if label.startswith("xn--") else label
        # xn--bank- decodes to bank, and is another site.
        if decoded.isprintable() and not decoded.isascii():
            return decoded
    return label


def read_links(database: Database) -> list[CanonicalLink]:
    """Those of the table `links` that are whole links."""
    identify_links(database)
    return [CanonicalLink(*row) for row in database.connection.table("canonical_links").fetchall()]


def canonical_links(database: Database, links: Iterable[str]) -> list[CanonicalLink]:
    import pyarrow as pa

    with database.session() as session:
        session.register("links", pa.table({"link": pa.array(sorted(set(links)), pa.string())}))
        return read_links(session)
