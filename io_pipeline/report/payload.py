"""The report's data as JSON, in which each text stands once and an account is the number of its row."""

import json
from typing import Any

import pandas as pd

from io_pipeline.report.evidence import ACCOUNT
from io_pipeline.report.phrases import excerpt

# A tweet fits, with its links.
POST_LENGTH = 400


def as_json(value: Any) -> str:
    """With every < escaped, no post can close the script element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def size_of(value: Any) -> int:
    return len(as_json(value).encode())


class Numbering:
    def __init__(self, scores: pd.DataFrame) -> None:
        self.rows = {key: row for row, key in enumerate(zip(*(scores[name].tolist() for name in ACCOUNT), strict=True))}
        self.texts: dict[str, int] = {}
        self.text_bytes = 0

    def text(self, text: str) -> int:
        if text not in self.texts:
            self.texts[text] = len(self.texts)
            self.text_bytes += size_of(text) + 1
        return self.texts[text]

    def post(self, text: str | None) -> int:
        return self.text(excerpt(text, POST_LENGTH))
