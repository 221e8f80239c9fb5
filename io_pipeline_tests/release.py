"""The first release's own code, from git."""

import subprocess
from pathlib import Path

RELEASE = "2d6e105"


def unpack_release(folder):
    """`python -m io_pipeline` in the folder then runs it. Returns None where the checkout lacks that commit."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=Path(__file__).parents[1], capture_output=True)
    if archive.returncode:
        return None
    folder.mkdir(parents=True)
    subprocess.run(["tar", "x"], input=archive.stdout, cwd=folder, check=True)
    return folder
