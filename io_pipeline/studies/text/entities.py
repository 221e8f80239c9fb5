"""Named entities: finding them, masking them, and counting the frequent ones."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from io_pipeline.errors import UserError
from io_pipeline.studies.text.pretrained import loading, model_version, speed_up

# Start, end and tag.
Entity = tuple[int, int, str]
_SETTING = "text.entity_model"
_SENTENCES_PER_CALL = 200
_UNDISTINCTIVE_TAGS = ("DATE", "CARDINAL", "PERCENT")
_PLACEHOLDER = re.compile(r"\[URL\]|@user")


class Tagger:
    """A Hugging Face token classifier, or a spaCy pipeline by its name or folder."""

    def __init__(self, model: str, device: str) -> None:
        self.model, self.device = model, device
        self.is_spacy = Path(model, "config.cfg").exists() or bool(
            re.fullmatch(r"[a-z]{2,3}_\w+", model) and not Path(model).exists()
        )

    def _spacy(self) -> Any:
        try:
            import spacy
        except ImportError:
            raise UserError(f'{self.model} is a spaCy model. Install spaCy first: pip install ".[spacy]"') from None
        with loading(self.model, _SETTING):
            return spacy.load(self.model, exclude=["parser", "tagger", "lemmatizer", "attribute_ruler"])

    def version(self) -> str:
        if self.is_spacy and not Path(self.model).is_dir():
            return f"{self.model} {self._spacy().meta['version']}"
        return model_version(self.model, _SETTING)

    def tag(self, sentences: list[str]) -> Iterator[list[Entity]]:
        for sentence, found in zip(sentences, self._found(sentences), strict=True):
            spans = [match.span() for match in _PLACEHOLDER.finditer(sentence)]
            yield [entity for entity in found if not any(start < entity[1] and entity[0] < end for start, end in spans)]

    def _found(self, sentences: list[str]) -> Iterator[list[Entity]]:
        if self.is_spacy:
            for document in self._spacy().pipe(sentences):
                yield [(span.start_char, span.end_char, span.label_) for span in document.ents]
            return
        from transformers import pipeline

        with loading(self.model, _SETTING):
            tagger = pipeline("token-classification", self.model, aggregation_strategy="first", device=self.device)
        speed_up(tagger.model, self.device)
        for first in range(0, len(sentences), _SENTENCES_PER_CALL):
            for found in tagger(sentences[first : first + _SENTENCES_PER_CALL], batch_size=50):
                yield [(int(one["start"]), int(one["end"]), one["entity_group"]) for one in found]


def mask(sentence: str, entities: list[Entity]) -> str:
    for start, end, tag in sorted(entities, reverse=True):
        sentence = sentence[:start] + tag + sentence[end:]
    return sentence


def frequent_entities(sentences: pd.DataFrame, count: int) -> pd.DataFrame:
    """Table 1, from (post, text, entities) rows. An entity counts once for each post that has it."""
    found = pd.DataFrame(
        [
            (post, text[start:end], tag)
            for post, text, entities in sentences[["post", "text", "entities"]].itertuples(index=False)
            for start, end, tag in entities
            if tag not in _UNDISTINCTIVE_TAGS and sum(map(str.isalpha, text[start:end])) > 1
        ],
        columns=["post", "entity", "tag"],
    )
    table = found.groupby("entity", as_index=False).agg(
        tag=("tag", lambda tags: tags.mode()[0]), posts=("post", "nunique")
    )
    return table.sort_values("posts", ascending=False, kind="stable", ignore_index=True).head(count)


def has_any(texts: pd.Series, entities: list[str]) -> pd.Series:
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, entities)) or '(?!)'})(?!\w)")
    return texts.map(lambda text: bool(pattern.search(text))).astype(bool)
