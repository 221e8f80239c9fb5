import pytest

from io_pipeline_tests.report.planted import add_planted
from io_pipeline_tests.workspace import Workspace


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """Two scored collections: `planted`, with the operation, and `calm`, with nothing to find. Tests only read it."""
    space = add_planted(Workspace(tmp_path_factory.mktemp("planted")))
    add_planted(space, "calm", with_team=False).conduct("scores").cli("report")
    return space
