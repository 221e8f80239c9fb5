"""Writes a simulation as dumps in the real formats, a month at a time."""

import shutil
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from backports import zstd

from io_pipeline.ingest.paths import SIMULATED_MARKER
from io_pipeline.lake.campaigns import Campaign, make_campaign
from io_pipeline.lake.database import Database
from io_pipeline.lake.months import first_second
from io_pipeline.progress import track
from io_pipeline.simulate.accounts import simulate_accounts
from io_pipeline.simulate.posts import Month
from io_pipeline.simulate.texts import with_words
from io_pipeline.simulate.world import CLIENTS, TOPICS, Population, Simulation

TRUTH_NAME = "simulated-truth.csv"
_NOTICE = "These files are simulated. No account, post or link in them is real.\n"


def write_dumps(simulation: Simulation, folder: Path) -> list[Campaign]:
    """A folder of dumps for each campaign, and beside them what each account really is."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as name, Database.open("2GB", Path(name)) as database:
        scratch = Path(name)
        draw_months(simulation, database, scratch)
        database.write("simulate/truth", folder / TRUTH_NAME, options="format csv")
        populations = [one for one in simulation.populations if any(scratch.glob(f"*/campaign={one.campaign}"))]
        for population in track(populations, "writing dumps", unit=" campaigns"):
            _write_campaign(database, population.campaign, scratch, folder / population.campaign)
    (folder / SIMULATED_MARKER).write_text(_NOTICE, encoding="utf-8")
    return [_campaign(population, folder) for population in populations]


def draw_months(simulation: Simulation, database: Database, folder: Path) -> None:
    """Posts in no format yet, as Parquet files by month, campaign and the format that they are meant for."""
    accounts = simulate_accounts(simulation, np.random.default_rng([simulation.seed, 0]))
    database.run("simulate/macros")
    database.bind(clients=list(CLIENTS), topics=list(TOPICS), first_second=first_second(simulation.first_month))
    database.register("habits", accounts)
    database.table("simulate/people")
    for number in track(range(simulation.months), "simulating", unit=" months"):
        month = Month(simulation, accounts, number)
        database.register("drawn", with_words(month.posts(), accounts, simulation.words_per_post, month.random))
        database.write("simulate/posts", folder / f"{number:04d}", "campaign, format")


def read_truth(folder: Path) -> pd.DataFrame:
    """campaign, platform, account_id, format, kind, is_io and is_camouflaged."""
    return pd.read_csv(folder / TRUTH_NAME, dtype={"account_id": str})


def _campaign(population: Population, folder: Path) -> Campaign:
    known = {"operation": population.operation, "released": population.released} if population.role == "io" else {}
    fields = {"role": population.role, "paths": [str(folder / population.campaign)], "simulated": True}
    return make_campaign(population.campaign, fields | known)


def _write_campaign(database: Database, campaign: str, scratch: Path, folder: Path) -> None:
    def has_posts(format: str) -> bool:
        files = sorted(scratch.glob(f"*/campaign={campaign}/format={format}/*.parquet"))
        database.attach("simulated_posts", files)
        return bool(files)

    folder.mkdir(exist_ok=True)
    (folder / SIMULATED_MARKER).write_text(_NOTICE, encoding="utf-8")
    text = scratch / "text"
    if has_posts("takedown"):
        for table, query in {"tweets": "takedown", "users": "takedown_users"}.items():
            database.write(f"simulate/{query}", text, options="format csv, force_quote *")
            with zipfile.ZipFile(
                folder / f"{table}_csv_hashed.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
            ) as archive:
                archive.write(text, f"{table}_csv_hashed.csv")
    if has_posts("twitter_v1"):
        database.write("simulate/twitter_v1", folder / "stream.jsonl.zst", options="format json, compression zstd")
    if has_posts("table"):
        database.write("simulate/table", folder / "posts.parquet")
    if has_posts("reddit"):
        long_window: dict[int, int] = {
            zstd.CompressionParameter.window_log: 28,
            zstd.CompressionParameter.compression_level: 1,
        }
        for name, query in {"RC": "reddit_comments", "RS": "reddit_submissions"}.items():
            if database.write(f"simulate/{query}", text, options="format json"):
                with text.open("rb") as plain, zstd.open(folder / f"{name}.zst", "wb", options=long_window) as packed:
                    shutil.copyfileobj(plain, packed)
