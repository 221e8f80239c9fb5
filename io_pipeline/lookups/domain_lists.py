"""Which sites are news, political, left, right, national, local, commercial or sport."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from io_pipeline.errors import UserError
from io_pipeline.ingest.paths import is_paperwork
from io_pipeline.lake.lake import Lake
from io_pipeline.lake.user_tables import column_named, read_user_table
from io_pipeline.lookups.built_in_domains import BUILT_IN_DOMAINS
from io_pipeline.settings import split_label

if TYPE_CHECKING:
    import pyarrow as pa

CATEGORIES = ("news", "political", "left", "right", "national", "local", "commercial", "sport")
# What a list may be called, the most specific first.
_KINDS = {
    "ideology": "ideology", "shortener": "shortener", "local": "local", "national": "national", "left": "left",
    "right": "right", "political": "political", "commercial": "commercial", "shopping": "commercial", "sport": "sport",
    "news": "news",
}  # fmt: skip
_IMPLIED = {"local": ["news"], "national": ["news"], "left": ["political", "news"], "right": ["political", "news"]}
# On the scale from -1 to 1, a site nearer the centre than this is neither left nor right.
_PARTISAN_SCORE = 0.2
_SITE = re.compile(r"(?:https?://)?(?:www\.|\*?\.)?((?:[\w-]+\.)+[\w-]+)(?::\d+)?(/[^\s?#]*)?\S*", re.IGNORECASE)
_DOMAIN_HEADERS = ("domain", "domains", "host", "url", "website", "site")


def list_files(lake: Lake) -> list[tuple[str, Path]]:
    """The files that content.domain_lists names, each with what it lists."""
    found = []
    for label, name in map(split_label, lake.settings.content.domain_lists):
        path = lake.home.root / Path(name).expanduser()
        if not path.exists():
            raise UserError(f"content.domain_lists names {path}, which does not exist.")
        inside = sorted(file for file in path.rglob("*") if file.is_file() and not is_paperwork(file.relative_to(path)))
        for file in inside if path.is_dir() else [path]:
            words = re.findall("[a-z]+", (label or str(PurePath(*file.parts[-2:]))).lower())
            kind = next((kind for hint, kind in _KINDS.items() if {hint, hint + "s"} & set(words)), None)
            if kind is None:
                raise UserError(f"Cannot tell what {file} lists. Write CATEGORY=PATH, with one of {', '.join(_KINDS)}.")
            found.append((kind, file))
    return found


def _read_list(kind: str, path: Path) -> Iterator[tuple[str, str]]:
    """Each site as written, with a category."""
    rows = read_user_table(path)
    start, place = column_named(rows, _DOMAIN_HEADERS) or (0, 0)
    sites = [(row[place], row) for row in rows[start:] if row[place:] and _SITE.fullmatch(row[place])]
    if not sites or (not start and len(sites) < len(rows) / 2):
        raise UserError(f"{path} lists no domains. It needs one a line, or a column named domain.")
    if kind != "ideology":
        yield from ((site, kind) for site, _ in sites)
        return
    scores, types = column_named(rows, ("ideology", "score", "slant")), column_named(rows, ("type",))
    if not scores:
        raise UserError(f"{path} needs a column named ideology, with scores from -1 (left) to 1 (right).")
    for site, row in sites:
        written, site_type = (
            "".join(row[found[1] : found[1] + 1]).lower() if found else "" for found in (scores, types)
        )
        try:
            score = (
                0.0
                if written in ("", "na", "n/a", "nan", "null")
                else float(written.replace(",", ".").replace("−", "-"))
            )
        except ValueError:
            raise UserError(f"{path} gives {site} the ideology {written!r}, which is not a number.") from None
        yield site, site_type if site_type in ("local", "national") else "news"
        if abs(score) > _PARTISAN_SCORE:
            yield site, "left" if score < 0 else "right"


def domain_table(files: list[tuple[str, Path]]) -> "pa.Table":
    """One row per host, path prefix and category. A site in any of the user's lists loses its built-in categories."""
    import pyarrow as pa

    rows = set()
    for site, category in (entry for kind, path in files for entry in _read_list(kind, path)):
        if match := _SITE.fullmatch(site):
            rows.add((match[1].lower(), (match[2] or "").rstrip("/"), category))
    listed = {host for host, path, _ in rows if not path}
    rows |= {
        (host, "", category) for category, hosts in BUILT_IN_DOMAINS.items() for host in set(hosts.split()) - listed
    }
    rows |= {(host, path, implied) for host, path, category in rows for implied in _IMPLIED.get(category, [])}
    return pa.table(list(map(list, zip(*sorted(rows), strict=True))), names=["host", "path", "category"])
