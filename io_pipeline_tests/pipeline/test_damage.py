import random
import shutil

import pytest

from io_pipeline.ingest.sources import Source
from io_pipeline_tests.operating.tables import random_posts, results_of, tables_of
from io_pipeline_tests.workspace import Workspace

RUN = ("run", "coordination", "scores")


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-9])


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("damage"))
    space.add("c", space.write("p.csv", [*random_posts(random.Random(0)), {"posted_at": "never"}]), role="unlabelled")
    space.cli(*RUN)
    return space


@pytest.mark.parametrize(
    ("table", "harm"),
    [
        ("posts", flip_a_bit),
        ("posts", lambda path: path.unlink()),
        ("rejected_rows", cut_short),
        ("url_shares", cut_short),
        ("co_url_histograms", flip_a_bit),
        ("account_ties", cut_short),
        ("metrics", lambda path: path.write_bytes(b"")),
    ],
)
def test_a_damaged_cell_is_named_and_rebuilt(built, table, harm):
    before = tables_of(built), results_of(built)
    harm(path := min((built.home.lake / table).rglob("data.parquet")))
    assert f"{path} is damaged" in built.cli("status")
    assert f"{path} is damaged" in built.cli("sql", "select count(*) from posts", status=1)
    assert "Everything was up to date" not in built.cli(*RUN)
    assert (tables_of(built), results_of(built)) == before and "damaged" not in built.cli("status")


@pytest.mark.parametrize("record", ["posts/campaign=c/month=2019-02/_cell.json", "dump_files/campaign=c/manifest.json"])
def test_a_garbled_record_is_made_again(built, record):
    before = tables_of(built), built.counts()
    (built.home.lake / record).write_bytes(b'{"ro\xff')
    built.cli(*RUN)
    assert (tables_of(built), built.counts()) == before


def test_a_copy_with_new_times_is_not_damaged(built):
    built.cli(*RUN)
    copy = Workspace(built.folder, "copy")
    shutil.copytree(built.home.root, copy.home.root, copy_function=shutil.copyfile)
    assert "Everything was up to date" in copy.cli(*RUN)


@pytest.mark.parametrize("name", ["p.csv", "p.jsonl"])
def test_the_row_accounting_notices_a_reader_that_loses_rows(space, monkeypatch, name):
    present = Source.present

    def lossy(source, chunk, database):
        chunk.rows = chunk.rows[1:]
        return present(source, chunk, database)

    monkeypatch.setattr(Source, "present", lossy)
    space.add("c", space.write(name, random_posts(random.Random(0))))
    assert "has 25 records, and 24 are accounted for" in space.cli("run", "tables", status=1)
