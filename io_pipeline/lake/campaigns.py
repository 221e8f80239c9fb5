"""The campaign registry, campaigns.yaml."""

import codecs
import io
import re
from collections.abc import Iterable
from datetime import date
from functools import cache
from typing import Annotated, Any, Literal
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from io_pipeline.errors import CannotRun, UserError
from io_pipeline.lake.files import read_yaml, write_text
from io_pipeline.lake.home import Home
from io_pipeline.settings import Many, Section, describe_invalid

ROLES = ("io", "control", "unlabelled")
NAME_PATTERN = r"[A-Za-z0-9]([A-Za-z0-9_.-]{0,62}[A-Za-z0-9_-])?"


def _check_month(month: str) -> str:
    if not re.fullmatch(r"20\d\d-(0[1-9]|1[0-2])", month):
        raise ValueError("write the month as YYYY-MM")
    return month


def _check_platform(platform: str) -> str:
    if not re.fullmatch(NAME_PATTERN, platform):
        raise ValueError("use letters, digits, - and _")
    return platform.lower()


def _check_encoding(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name
    except LookupError:
        raise ValueError("not a known encoding; try cp1252 or utf-16") from None


@cache
def timezone_places() -> list[str]:
    """Names such as EST and CET are in the database too, but it is not plain whether they keep summer time."""
    return [name for name in available_timezones() if "/" in name or name == "UTC"]


def _check_timezone(timezone: str) -> str:
    if offset := re.fullmatch(r"(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", timezone):
        return f"{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"
    places = {name.lower(): name for name in timezone_places()}
    if timezone.lower() not in places:
        raise ValueError("name a place such as Europe/Berlin, or UTC, or an offset such as +05:30")
    return places[timezone.lower()]


def _one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


class Filters(Section):
    """Which rows of the dumps belong to the campaign."""

    keep_accounts: str | None = None
    exclude_accounts: str | None = None
    subreddits: Many[str] = Field(default=[])
    since: date | None = None
    until: date | None = None
    sample: float | None = Field(default=None, gt=0, le=1)
    seed: int = 0
    authors_of: Many[str] = Field(default=[])

    @model_validator(mode="after")
    def _dates_in_order(self) -> "Filters":
        if self.since and self.until and self.since > self.until:
            raise ValueError(f"since ({self.since}) is after until ({self.until})")
        return self


class Campaign(Section):
    """A named set of dump files with one role."""

    name: str
    role: Literal["io", "control", "unlabelled"]
    paths: Annotated[list[str], BeforeValidator(_one_or_many), Field(min_length=1)]
    operation: str | None = None
    released: Annotated[str, AfterValidator(_check_month)] | None = None
    platform: Annotated[str, AfterValidator(_check_platform)] | None = None
    columns: dict[str, str] = Field({})
    encoding: Annotated[str, AfterValidator(_check_encoding)] = "utf-8"
    date_order: Literal["day-first", "month-first"] | None = None
    timezone: Annotated[str, AfterValidator(_check_timezone)] | None = None
    filters: Filters = Filters()
    simulated: bool = False

    @property
    def operation_name(self) -> str:
        """A campaign that names no operation is its own."""
        return (self.operation or self.name).strip().lower()


def make_campaign(name: str, fields: Any) -> Campaign:
    if not re.fullmatch(NAME_PATTERN, name) or ".." in name:
        raise UserError(
            f"{name!r} cannot name a campaign. Use up to 64 letters, digits, - and _, starting with a letter or digit."
        )
    if not isinstance(fields, dict):
        raise UserError(f"Campaign {name} needs indented `role:` and `paths:` lines.")
    given = {key: value for key, value in fields.items() if value not in (None, "", "null", "~")}
    try:
        return Campaign.model_validate({**given, "name": name})
    except ValidationError as error:
        raise UserError(f"Campaign {name} has a bad {describe_invalid(error)}") from None


def by_precedence(campaigns: Iterable[Campaign]) -> list[Campaign]:
    """The order that settles whose a repeated post or account is."""
    return sorted(campaigns, key=lambda campaign: (ROLES.index(campaign.role), campaign.name))


def by_first_exposure(campaigns: Iterable[Campaign]) -> list[str]:
    """An account of several campaigns is IO if any says so, and of the first release that exposed it."""
    ranked = sorted(
        campaigns, key=lambda campaign: (ROLES.index(campaign.role), campaign.released or "", campaign.name)
    )
    return [campaign.name for campaign in ranked]


def releases_of(campaigns: Iterable[Campaign]) -> dict[str, list[list[str]]]:
    """For each operation, in order of first release, the campaigns of each release in order."""
    by_operation: dict[str, dict[str, list[str]]] = {}
    for campaign in sorted(
        campaigns, key=lambda campaign: (campaign.released or "", campaign.operation_name, campaign.name)
    ):
        releases = by_operation.setdefault(campaign.operation_name, {})
        releases.setdefault(campaign.released or "", []).append(campaign.name)
        if "" in releases and len(releases) > 1:
            raise CannotRun(
                f"campaign {releases[''][0]} has no release month, but others of operation "
                f"{campaign.operation_name} do. Add `released: YYYY-MM` to it in campaigns.yaml."
            )
    return {name: list(releases.values()) for name, releases in by_operation.items()}


def read_campaigns(home: Home) -> dict[str, Campaign]:
    campaigns = [make_campaign(name, fields) for name, fields in read_yaml(home.campaigns_file).items()]
    _check_distinct([campaign.name for campaign in campaigns])
    return {campaign.name: campaign for campaign in by_precedence(campaigns)}


def _check_distinct(names: list[str]) -> None:
    # Names become folders, and some file systems ignore case.
    seen: dict[str, str] = {}
    for name in names:
        if earlier := seen.get(name.lower()):
            raise UserError(
                f"There is already a campaign named {earlier}. Choose another name, edit campaigns.yaml, "
                f"or run: io-pipeline remove {earlier}"
            )
        seen[name.lower()] = name


def edit_registry(home: Home, add: Iterable[Campaign] = (), remove: Iterable[str] = ()) -> None:
    """Add and remove entries, keeping the comments and layout of the others."""
    add, remove = list(add), set(remove)
    home.create()
    with home.lock("campaigns"):
        kept = [name for name in read_yaml(home.campaigns_file) if name not in remove]
        _check_distinct(kept + [campaign.name for campaign in add])
        yaml = YAML()
        yaml.width, yaml.preserve_quotes = 10_000, True
        text = home.campaigns_file.read_text(encoding="utf-8-sig") if home.campaigns_file.exists() else ""
        document = yaml.load(text)
        # A file of comments alone loads as nothing, so carry its text over.
        output = io.StringIO()
        if document is None:
            output.write(text.rstrip() + "\n" if text.strip() else "")
            document = CommentedMap()
        # The round-trip loader types its keys, so match them by position with the names as text.
        for name, key in zip(read_yaml(home.campaigns_file), list(document), strict=True):
            if name in remove:
                del document[key]
        for campaign in add:
            document[campaign.name] = campaign.model_dump(mode="json", exclude={"name"}, exclude_defaults=True)
        if document:
            yaml.dump(document, output)
        write_text(home.campaigns_file, output.getvalue())
