"""A dump file that disappears keeps its rows, until the user says that it is meant to be gone."""

import random
import shutil

import pytest

from io_pipeline_tests.operating.tables import from_scratch, random_posts, tables_of

DROP = ("run", "tables", "--campaign", "c", "--set", "ingest.drop_missing_files=true")


def posts(first, count):
    return [{"post_id": n, "account_id": f"u{n % 7}", "posted_at": 1548979200 + n} for n in range(first, first + count)]


def count(space):
    return space.column("select count(*) from posts")[0]


def test_its_rows_are_kept_and_it_is_named_until_it_is_dropped(space):
    space.write("d/a.csv", posts(0, 1000))
    gone = space.write("d/b.csv", posts(1000, 700))
    space.add("c", space.folder / "d")
    space.cli("run", "tables")
    gone.unlink()
    for arguments in (["status"], ["run", "tables"]):
        assert str(gone) in space.cli(*arguments) and count(space) == 1700

    # The other files of its month can still grow, shrink and be joined by more.
    space.write("d/a.csv", posts(0, 400))
    space.write("d/c.csv", posts(1600, 300))
    assert str(gone) in space.cli("run", "tables") and count(space) == 400 + 700 + 200
    assert space.counts() == {"read": 1400, "kept": 1300, "duplicates": 100}

    assert str(gone) not in space.cli(*DROP) and count(space) == 700
    assert "Missing" not in space.cli("status") and "Everything was up to date" in space.cli("run", "tables")


@pytest.mark.parametrize("seed", range(3))
def test_with_any_file_gone_the_tables_are_those_of_all_files(space, seed):
    rng = random.Random(seed)
    files = [space.write(f"d/{n}.csv", random_posts(rng)) for n in range(3)]
    space.add("c", space.folder / "d", platform="other")
    space.build()
    hidden = shutil.move(files[0], space.folder / "hidden.csv")
    for name in ("d/1.csv", "d/3.csv"):
        space.write(name, random_posts(rng))
        space.build(with_pairs=True)
    kept = tables_of(space)
    shutil.move(hidden, files[0])
    expected = from_scratch(space, "fresh")
    assert kept["posts"] == expected["posts"] and kept["rejected_rows"] == expected["rejected_rows"]


@pytest.mark.parametrize("path", ["d", "d/a.csv", "d/*.csv", "**/a.csv"])
def test_a_whole_folder_can_go_and_the_other_tables_are_still_built(space, path):
    space.write("d/a.csv", posts(0, 5))
    space.add("c", space.folder / path, role="unlabelled")
    space.cli("run", "tables")
    shutil.rmtree(space.folder / "d")
    assert "a.csv" in space.cli("run") and space.column("select count(*) from account_scores") == [5]
    space.cli(*DROP)
    assert "c has no accounts" in space.cli("run") and count(space) == 0


def test_a_file_that_campaigns_yaml_no_longer_names_is_meant_to_be_gone(space):
    files = [space.write("a.csv", posts(0, 3)), space.write("b.csv", posts(3, 2))]
    space.add("c", *files)
    space.build()
    files[1].unlink()
    space.add("c", files[0])
    assert "Missing" not in space.cli("run", "tables") and count(space) == 3


def test_new_options_cannot_be_applied_to_its_rows_so_nothing_changes(space):
    space.write("d/a.csv", posts(0, 3))
    gone = space.write("d/b.csv", posts(3, 2))
    space.add("c", space.folder / "d")
    space.build()
    gone.unlink()
    space.add("c", space.folder / "d", filters={"sample": 0.5})
    message = space.cli("run", "tables", status=1).splitlines()[-1]
    assert "options have changed" in message and str(gone) in message and count(space) == 5
