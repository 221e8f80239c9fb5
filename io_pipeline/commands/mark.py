"""`io-pipeline mark`."""

from collections import Counter
from pathlib import Path

from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.marking import mark


def main(accounts: list[str], verdict: str | None, note: str, file: Path | None) -> None:
    home = Home.locate()
    counts = Counter(mark(Lake(home), accounts, verdict, note, file))
    print(
        f"Marked {', '.join(f'{count:,} account(s) as {name}' for name, count in counts.items())}, in {home.verdicts_file}."
    )
    print("To rank by that: io-pipeline run scores")
