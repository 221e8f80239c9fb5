"""The shapes of simulated sentences: which part of speech stands in each place."""

from functools import cache
from itertools import product

import numpy as np

from io_pipeline.simulate.words import PARTS_OF_SPEECH

PART_NUMBERS = {part: number for number, part in enumerate(PARTS_OF_SPEECH)}
SHAPES_PER_LENGTH = 64

_SUBJECTS = ("pronoun", "place", "determiner noun", "determiner adjective noun")
_VERBS = ("verb", "adverb verb")
_OBJECTS = ("place", "determiner noun", "determiner adjective noun", "determiner place noun")
_ENDINGS = ("", "time", "preposition place", "preposition place time")
_CLAUSES = [" ".join(parts).split() for parts in product(_SUBJECTS, _VERBS, _OBJECTS, _ENDINGS)]
_SHORTEST_CLAUSE = min(map(len, _CLAUSES))
_LONGEST_CLAUSE = max(map(len, _CLAUSES))


def _shape(length: int, random: np.random.Generator) -> list[str]:
    if length > _LONGEST_CLAUSE:
        first = length // 2
        return [*_shape(first, random), "conjunction", *_shape(length - first - 1, random)]
    fitting = [clause for clause in _CLAUSES if len(clause) == max(length, _SHORTEST_CLAUSE)]
    return fitting[random.integers(len(fitting))][:length]


@cache
def shapes(longest: int) -> np.ndarray:
    """By a sentence's length, its shape and the place in it: the number of a part of speech."""
    table = np.zeros((longest + 1, SHAPES_PER_LENGTH, longest), np.int8)
    for length in range(1, longest + 1):
        random = np.random.default_rng(length)
        for shape in table[length]:
            shape[:length] = [PART_NUMBERS[part] for part in _shape(length, random)]
    return table
