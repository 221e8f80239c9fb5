"""`io-pipeline add`: every file is opened and recognised before the home is touched."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from io_pipeline.commands.summary import print_table
from io_pipeline.commands.survey import Survey, Surveyor
from io_pipeline.errors import UserError, printable
from io_pipeline.ingest.filters import account_lists
from io_pipeline.ingest.paths import SIMULATED_MARKER, find_files, stored_path
from io_pipeline.lake.campaigns import Campaign, Filters, edit_registry, make_campaign
from io_pipeline.lake.database import Database
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.removal import built_views, delete_campaign, has_cells, restore_views

_TWIN_SUFFIX = "-control"
_CELL_LENGTH = 40


def main(name: str, paths: list[str], column: list[str], **options: Any) -> None:
    home = Home.locate()
    lake = Lake(home)
    campaign = _described(home, name, paths, column, options)
    files = find_files(campaign, home)
    survey = _survey(lake, campaign, files)
    is_all_split = survey.split_files == set(files)
    split_paths = (
        campaign.paths if is_all_split else [stored_path(str(file), home) for file in sorted(survey.split_files)]
    )
    is_simulated = any((folder / SIMULATED_MARKER).exists() for folder in {file.parent for file in files})
    campaign = campaign.model_copy(update={"simulated": is_simulated})
    if lake.campaigns.get(name) == campaign:
        print(f"{name} is already registered, with these files and options.")
        return
    added, replaced = [campaign], []
    same_files = [one for one in lake.campaigns.values() if one.role == "control" and one.paths == split_paths]
    if split_paths and campaign.role == "io" and not same_files:
        twin = {"role": "control", "paths": split_paths, "operation": None, "released": None}
        added.append(make_campaign(name + _TWIN_SUFFIX, campaign.model_dump() | twin))
    elif split_paths and campaign.role == "control":
        # The user names the controls themselves, so the campaign that was registered for them goes.
        replaced = [
            one.name for one in same_files if one.name.endswith(_TWIN_SUFFIX) and one.filters == campaign.filters
        ]
    edit_registry(home, add=added, remove=replaced)
    # An earlier campaign of this name may have been taken out of campaigns.yaml by hand.
    for leftover in [one.name for one in added] + replaced:
        if has_cells(lake, leftover):
            views = built_views(lake)
            delete_campaign(Lake(home), leftover)
            restore_views(Lake(home), leftover, views)

    print(
        f"Added {name} ({campaign.role}): "
        + ", ".join(f"{count} x {format}" for format, count in survey.formats.items())
        + "."
    )
    for twin_campaign in added[1:]:
        print(f"Added {twin_campaign.name} (control): the rows that is_control marks.")
    for old in replaced:
        print(f"It replaces {old}.")
    if not is_simulated and any(one.simulated for one in lake.campaigns.values()):
        print("This home also holds simulated campaigns. Studies leave them out, but the views show them.")
    _print_examples(survey)
    print("Next: io-pipeline run")


def _described(home: Home, name: str, paths: list[str], columns: list[str], options: dict[str, Any]) -> Campaign:
    mapping: dict[str, str] = {}
    for pair in columns:
        ours, _, theirs = (part.strip() for part in pair.partition("="))
        if not theirs or mapping.setdefault(ours, theirs) != theirs:
            raise UserError(f"Cannot use --column {pair}. Write OURS=THEIRS, once for each of our columns.")
    if not all(path.strip() for path in paths):
        raise UserError("A PATH is empty. Name a file, folder or glob.")
    filters = {key: value for key in Filters.model_fields if (value := options.pop(key)) is not None}
    for key in filters.keys() & {"keep_accounts", "exclude_accounts"}:
        filters[key] = stored_path(filters[key], home)
    for key in filters.keys() & {"subreddits", "authors_of"}:
        filters[key] = ",".join(filters[key])
    stored = [stored_path(path, home) for path in paths]
    return make_campaign(name, {**options, "paths": stored, "columns": mapping, "filters": filters})


def _survey(lake: Lake, campaign: Campaign, files: list[Path]) -> Survey:
    account_lists(campaign.filters, lake.home)
    with TemporaryDirectory() as scratch, Database.open(lake.settings.lake.memory_limit, Path(scratch)) as database:
        return Surveyor(campaign, lake.home, database).survey(files)


def _print_examples(survey: Survey) -> None:
    rows = [
        [
            post["platform"],
            post["account_id"] or "(deleted)",
            f"{post['posted_at']}",
            post["text"] or "",
            " ".join(post["urls"]),
        ]
        for posts in survey.examples.values()
        for post in posts
    ]
    if rows:
        print("\nThe first posts, as they were understood:")
        print_table(
            ["platform", "account", "time (UTC)", "text", "links"], [list(map(_shortened, row)) for row in rows]
        )
        print()
    if survey.has_times_without_zone:
        print(
            "The times name no zone, so they are read as UTC. If they are local, remove the campaign and add it with --timezone."
        )


def _shortened(text: str) -> str:
    return printable(text if len(text) <= _CELL_LENGTH else f"{text[: _CELL_LENGTH - 1]}…")
