"""What was learned from verdicts, and its file."""

from dataclasses import dataclass
from pathlib import Path

from io_pipeline.scoring.saved import reading_model, write_model
from io_pipeline.scoring.terms import TermModel


@dataclass(frozen=True)
class Lesson:
    likeness: TermModel
    # From 0 to 1: how far the examples are like the accounts flagged for acting together.
    agreement: float


def write_lesson(lesson: Lesson, is_simulated: bool, path: Path) -> None:
    write_model({"lesson": lesson, "is_simulated": is_simulated}, path)


def read_lesson(path: Path, is_for_simulated: bool) -> Lesson:
    with reading_model(path, is_for_simulated) as saved:
        return Lesson(TermModel(**saved["lesson"]["likeness"]), float(saved["lesson"]["agreement"]))
