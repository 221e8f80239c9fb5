"""The public samples that some benchmarks run on, where they are present."""

from pathlib import Path

REAL_DATA = Path(__file__).parents[2] / "shared" / "data"
TWITTER = {
    "ira": {"paths": str(REAL_DATA / "twitter/ira.parquet"), "platform": "twitter"},
    "organic": {"paths": str(REAL_DATA / "twitter/organic.parquet"), "platform": "twitter", "role": "control"},
}
REDDIT = {
    "ira": {"paths": str(REAL_DATA / "reddit/ira")},
    "random": {"paths": str(REAL_DATA / "reddit/random"), "role": "control"},
}


def is_present():
    if not REAL_DATA.is_dir():
        print("  skipped: ../shared/data is absent")
    return REAL_DATA.is_dir()
