"""CSV that is safe to open in a spreadsheet."""

import re

import duckdb
from duckdb import ConstantExpression, FunctionExpression, SQLExpression

_FORMULA = r"^(\s*[=+@-]|[\t\r])"
_GUARDED = r"'\1"


def as_text(cell: str) -> str:
    return re.sub(_FORMULA, _GUARDED, cell)


def without_formulas(rows: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Text that a spreadsheet would run gets an apostrophe in front. Numbers keep their signs."""
    columns = []
    for place, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), 1):
        column = SQLExpression(f"#{place}")
        if str(kind) == "VARCHAR":
            column = FunctionExpression("regexp_replace", column, *map(ConstantExpression, (_FORMULA, _GUARDED)))
        columns.append(column.alias(name))
    return rows.project(*columns)
