"""`io-pipeline add`: every file is opened and recognised before the home is touched."""

from collections import Counter
from typing import Any

from io_pipeline.errors import UserError
from io_pipeline.ingest.dumps import dumps_in
from io_pipeline.ingest.filters import account_lists
from io_pipeline.ingest.paths import SIMULATED_MARKER, find_files, stored_path
from io_pipeline.ingest.records import plain_name
from io_pipeline.ingest.sources import open_source
from io_pipeline.lake.campaigns import Campaign, Filters, edit_registry, make_campaign
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.removal import built_views, delete_campaign, has_cells, restore_views
from io_pipeline.progress import track

_TWIN_SUFFIX = "-control"


def main(name: str, paths: list[str], column: list[str], **options: Any) -> None:
    home = Home.locate()
    lake = Lake(home)
    campaign = _described(home, name, paths, column, options)
    formats, split_paths, is_simulated = _survey(campaign, home)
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
        + ", ".join(f"{count} x {format}" for format, count in formats.items())
        + "."
    )
    for twin_campaign in added[1:]:
        print(f"Added {twin_campaign.name} (control): the rows that is_control marks.")
    for old in replaced:
        print(f"It replaces {old}.")
    if not is_simulated and any(one.simulated for one in lake.campaigns.values()):
        print("This home also holds simulated campaigns. Studies leave them out, but the views show them.")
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


def _survey(campaign: Campaign, home: Home) -> tuple[Counter[str], list[str], bool]:
    """The dumps of each format, the paths that hold both IO and control rows, and whether any is simulated."""
    account_lists(campaign.filters, home)
    files = find_files(campaign, home)
    formats: Counter[str] = Counter()
    split, unused = set(), dict(campaign.columns)
    for file in track(files, "files"):
        for dump in dumps_in(file):
            with open_source(dump, campaign) as source:
                formats[source.format.name] += 1
                if "is_control" in source.found:
                    split.add(file)
                for ours, theirs in source.found.items():
                    if plain_name(unused.get(ours, "")) == plain_name(theirs):
                        unused.pop(ours, None)
    for ours, theirs in unused.items():
        raise UserError(f"--column {ours}={theirs} matches no column that these files ({', '.join(formats)}) have.")
    split_paths = campaign.paths if split == set(files) else [stored_path(str(file), home) for file in sorted(split)]
    return (
        formats,
        split_paths,
        any((folder / SIMULATED_MARKER).exists() for folder in {file.parent for file in files}),
    )
