"""python -m benchmarks [NAME[:PART]]...: runs the named benchmarks, by default all, which takes hours."""

import argparse
import platform
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from io_pipeline.parallel import core_count

NAMES = (
    "co_urls",
    "ingest",
    "ingest_memory",
    "encodings",
    "layers",
    "content",
    "content_study",
    "content_memory",
    "content_quality",
    "accounts",
    "embedding",
    "scores_real",
    "scores_review",
    "scores_simulated",
    "scores_rate",
    "scores_reddit",
    "limits",
    "commands",
    "orchestration",
    "release",
    "paper_scale",
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--seed", type=int, default=101, help="of the simulated inputs")
    options = parser.parse_args()
    print(f"{core_count()} cores, {platform.machine()}, Python {platform.python_version()}, seed {options.seed}")
    for name in options.names or NAMES:
        name, *parts = name.split(":")
        module = import_module(f"benchmarks.{name}")
        print(f"\n{name}: {module.__doc__.splitlines()[0]}", flush=True)
        with TemporaryDirectory() as folder:
            module.main(Path(folder), options.seed, *[parts] * bool(parts))
