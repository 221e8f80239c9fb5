"""Clocks, homes and result lines that the benchmarks share."""

import os
import subprocess
import sys
import time

from io_pipeline.lake.campaigns import edit_registry, make_campaign
from io_pipeline.lake.home import Home
from io_pipeline.lake.lake import Lake
from io_pipeline.settings import parse_overrides


def timed(work, repeats=1):
    """The best time in seconds, and the last result."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def compare(label, ours, **others):
    rivals = "; ".join(
        f"{name.replace('_', ' ')} {seconds:.3g} s ({seconds / ours:.3g}x)" for name, seconds in others.items()
    )
    print(f"  {label}: {ours:.3g} s; {rivals}", flush=True)


def lake_of(folder, campaigns, *assignments):
    """`campaigns` are Campaigns, or a mapping from names to their fields."""
    if isinstance(campaigns, dict):
        campaigns = [make_campaign(name, {"role": "io", **fields}) for name, fields in campaigns.items()]
    home = Home.locate(folder)
    edit_registry(home, add=campaigns)
    return Lake(home, parse_overrides(assignments))


# A process starts with its parent's peak memory, so a small one stands between.
_MEASURING = """import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def command(home, *arguments, program=(sys.executable, "-m", "io_pipeline")):
    """Run a command as a user would. Returns its seconds and its peak memory in GB."""
    line = [sys.executable, "-c", _MEASURING, *program, *map(str, arguments)]
    result = subprocess.run(line, env={**os.environ, "IO_PIPELINE_HOME": str(home)}, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr)
    seconds, peak = map(float, result.stdout.split())
    return seconds, peak / (2**30 if sys.platform == "darwin" else 2**20)
