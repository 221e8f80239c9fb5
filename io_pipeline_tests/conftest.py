import os

# Two test workers share the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from io_pipeline_tests.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=20, database=None)
settings.load_profile("seeded")

# These take minutes. Started last, one of them would run alone while the other worker idles.
SLOWEST_FILES = ("test_never_stale.py", "test_faults.py", "test_scenes.py")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in SLOWEST_FILES)


@pytest.fixture
def space(tmp_path, monkeypatch):
    """An empty home, which the command line also uses, and a folder for dumps."""
    space = Workspace(tmp_path)
    monkeypatch.setenv("IO_PIPELINE_HOME", str(space.home.root))
    return space


@pytest.fixture(scope="session")
def simulated_dumps(tmp_path_factory):
    from io_pipeline.simulate.dumps import write_dumps
    from io_pipeline.simulate.world import Simulation

    folder = tmp_path_factory.mktemp("simulated")
    return folder, write_dumps(Simulation(seed=7, accounts=400, months=3, posts_per_month=30), folder)
