"""The sentences of a run, each with its use: `study`, `mitigation`, `audit` or `entity audit`."""

import pandas as pd

from io_pipeline.errors import CannotRun
from io_pipeline.settings import TextSettings
from io_pipeline.studies.text.entities import has_any


def study_sentences(io: pd.DataFrame, controls: pd.DataFrame, settings: TextSettings) -> pd.DataFrame:
    """As many of each class. A sentence that both classes wrote belongs to neither."""
    io, controls = io[~io["text"].isin(controls["text"])], controls[~controls["text"].isin(io["text"])]
    size = min(len(io), len(controls), settings.sentences_per_class)
    io, controls = io.head(size), controls.head(size)
    authors = min(io["author"].nunique(), controls["author"].nunique())
    if (authors if settings.split == "author" else size) < settings.folds:
        raise CannotRun(
            f"its smaller class has {size:,} sentences by {authors:,} authors, too few for {settings.folds} folds by "
            f"{settings.split}. See text.folds, text.split and text.reddit_kinds."
        )
    return pd.concat([io.assign(label=1), controls.assign(label=0)], ignore_index=True).assign(use="study", group="")


def group_sentences(name: str, sentences: pd.DataFrame, entities: list[str], settings: TextSettings) -> pd.DataFrame:
    """A group's samples. Those for training and for the audit share no author or, if none is known, no sentence."""
    sentences = sentences.assign(author=sentences["author"].fillna(sentences["text"]), label=0, group=name)
    is_for_training = pd.Series(False, sentences.index)
    if name in settings.second_language_groups:
        is_for_training[:] = pd.factorize(sentences["author"])[0] % 2 == 1
    audited = sentences[~is_for_training]
    samples = {
        "mitigation": sentences[is_for_training].head(settings.mitigation_sentences),
        "audit": audited.head(settings.audit_sentences),
        "entity audit": audited[has_any(audited["text"], entities)].head(settings.audit_sentences // 2),
    }
    return pd.concat([rows.assign(use=use) for use, rows in samples.items()], ignore_index=True)
