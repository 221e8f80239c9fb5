import ast
import random
from dataclasses import replace
from pathlib import Path

import pytest

import io_pipeline
from io_pipeline.lake import database
from io_pipeline.lake.code import code_files
from io_pipeline.pipeline.builder import Builder
from io_pipeline.pipeline.catalog import TABLES
from io_pipeline.pipeline.declaration import Key
from io_pipeline.pipeline.inputs import UndeclaredInput
from io_pipeline_tests.inputs import cells_of, inputs_of
from io_pipeline_tests.operating.tables import random_posts

PACKAGE = Path(io_pipeline.__file__).parent
# Each may import those of later lines.
LAYERS = [
    "cli __main__ commands api mlflow_scorer report",
    "definitions assets",
    "pipeline",
    "scoring",
    "studies",
    "coordination encodings evaluation simulate ingest lookups tracking",
    "lake",
]


def imported_files(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            assert not any(name.name.startswith("io_pipeline") for name in node.names), (
                "No fingerprint would follow it."
            )
        if isinstance(node, ast.ImportFrom) and node.module.startswith("io_pipeline"):
            base = PACKAGE.parent / node.module.replace(".", "/")
            candidates = [base.with_suffix(".py"), *(base / f"{name.name}.py" for name in node.names)]
            yield from filter(Path.is_file, candidates)


def test_a_builder_sees_only_what_its_table_declares(space):
    for name in "ab":
        space.add(name, space.write(f"{name}.csv", random_posts(random.Random(0))))
    inputs = Builder(space.build().lake()).inputs(TABLES["domain_counts"], Key(("a",), "2019-02"))
    assert [path.parent.name for path in inputs.files(TABLES["url_shares"])] == ["month=2019-02"]
    for read in (
        lambda: inputs.files(TABLES["posts"]),
        lambda: inputs.files(TABLES["url_shares"], ["b"]),
        lambda: inputs.files(TABLES["url_shares"], ["a"], ["2019-03"]),
        lambda: inputs.campaigns,
    ):
        with pytest.raises(UndeclaredInput):
            read()
    settings = inputs_of(space.lake("coordination.bins=20"), "co_url_histograms", "2019-02").settings
    assert settings.coordination.bins == 20 and not hasattr(settings.coordination, "edge_max_tau")


def test_a_tables_code_is_all_that_its_builder_imports():
    for table in TABLES.values():
        files = code_files(table.build.__module__)
        imported = {one for path in files if path.suffix == ".py" for one in imported_files(path)}
        assert {path.name for path in imported - files} <= {"settings.py", "errors.py", "progress.py"}, table.name
    covered = {path for table in TABLES.values() for path in code_files(table.build.__module__)}
    folders = [
        PACKAGE / name
        for name in (
            "coordination",
            "encodings",
            "evaluation",
            "scoring",
            "studies",
            "ingest",
            "lookups",
            "pipeline/tables",
        )
    ]
    assert {path for folder in folders for path in folder.rglob("[a-z]*.py")} <= covered
    read_by_users = {"report", "simulate", "views", "scores"}
    assert {path for path in database.SQL_FOLDER.rglob("*.sql") if path.parent.name not in read_by_users} <= covered


def test_a_cell_is_built_again_when_its_input_is_replaced_under_it(space):
    space.read("p.csv", "account_id,posted_at,urls\nold,2019-01-10 10:00,a.example\n")
    original = TABLES["domain_counts"]

    def overtaken(inputs, target):
        facts = original.build(inputs, target)
        if space.column("select account_id from posts") == ["old"]:
            space.read("p.csv", "account_id,posted_at,urls\nnewer,2019-01-10 10:00,a.example\n")
        return facts

    Builder(space.lake()).build(replace(original, build=overtaken), [Key(("c",), "2019-01")])
    assert list(space.lake().cell("domain_counts", campaign="c", month="2019-01").read()["account_id"]) == ["newer"]


def test_one_more_month_refits_no_earlier_month_of_the_content_study(space):
    def month_of(role, month):
        rows = [{"account_id": f"{role}{n}", "posted_at": f"{month}-10 10:0{n}", "text": role} for n in range(4)]
        space.write(f"{role}/{month}.csv", rows)

    for role in ("io", "control"):
        month_of(role, "2019-01")
        space.add(role, space.folder / role, role=role)
    [january] = cells_of(space.lake(), "content_months")
    written = january.path.stat().st_mtime_ns
    month_of("io", "2019-02")
    assert len(cells_of(space.lake(), "content_months")) == 2 and january.path.stat().st_mtime_ns == written


def test_imports_point_down_and_none_is_of_a_private_module():
    level = {name: number for number, names in enumerate(LAYERS) for name in names.split()}

    def level_of(path):
        return level.get(path.relative_to(PACKAGE).parts[0].removesuffix(".py"), len(LAYERS))

    for path in PACKAGE.glob("**/[a-z]*.py"):
        assert all(level_of(one) >= level_of(path) for one in imported_files(path)), path
        modules = [node.module for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)]
        assert not any("._" in module for module in modules), path
