"""The text study. It downloads two models, so it runs only by name."""

from typing import TYPE_CHECKING

from io_pipeline.lake.cells import Facts
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.declaration import Check, Key, Read, study
from io_pipeline.pipeline.inputs import Inputs
from io_pipeline.pipeline.tables.labels import audit_classes, with_audit
from io_pipeline.pipeline.tables.sentences import (
    masked_sentences,
    open_encoder,
    sentence_vectors,
    text_campaigns,
    text_files,
    with_groups,
)
from io_pipeline.pipeline.tables.together import together
from io_pipeline.pipeline.tables.writer_groups import reference_groups

if TYPE_CHECKING:
    import pandas as pd

    from io_pipeline.evaluation.results import Findings
    from io_pipeline.studies.text.evaluation import Classifier
    from io_pipeline.tracking.runs import Recorder


def _classifier(inputs: Inputs, sentences: "pd.DataFrame") -> "Classifier":
    import numpy as np

    from io_pipeline.studies.text.classifiers import fine_tuned_scores, frozen_scores

    settings = inputs.settings.text
    labels = sentences["label"].to_numpy()
    if settings.fine_tune:
        encoder = open_encoder(inputs)
        return lambda masking, weights: fine_tuned_scores(encoder, list(sentences[masking]), labels, weights, settings)
    stored = inputs.cell(sentence_vectors).read()
    vectors = {masking: np.stack([np.frombuffer(row, np.float32) for row in stored[masking]]) for masking in stored}
    return lambda masking, weights: frozen_scores(vectors[masking], labels, weights, settings.inverse_penalty)


def groups_are_treated_alike(lake: Lake, key: Key, facts: Facts) -> list[str]:
    """No audited group of writers is falsely flagged over text.max_rate_ratio times as often as the reference."""
    return list(facts.get("unfair", ["No groups were audited: see text.groups."]))


@study(
    "text",
    inputs=[
        masked_sentences,
        Read(sentence_vectors, when=lambda lake, key: not lake.settings.text.fine_tune),
        *together(campaigns=with_groups),
    ],
    settings=["text"],
    campaigns=text_campaigns,
    outside=text_files,
    checks=[Check(groups_are_treated_alike, is_warning=True)],
)
def text_study(inputs: Inputs, recorder: "Recorder") -> "Findings":
    """How well a single sentence gives an operation away, and whether that wrongly accuses some groups of writers."""
    from io_pipeline.studies.text.audit import audit_table
    from io_pipeline.studies.text.evaluation import cross_validate
    from io_pipeline.studies.text.summary import text_findings, trials_of

    settings = inputs.settings.text
    sentences = inputs.cell(masked_sentences).read()
    frequent = inputs.cell(masked_sentences).read("frequent_entities")
    outcomes = list(cross_validate(sentences, _classifier(inputs, sentences), settings))
    recorder.record(trials_of(outcomes, "+".join(inputs.with_role("io")), settings))

    chosen = [outcome for outcome in outcomes if outcome.split == settings.split]
    reference = reference_groups(inputs)
    audit = audit_table(sentences, chosen, list(frequent["entity"]), reference) if reference else None
    findings = text_findings(outcomes, audit, settings)
    findings.tables["table_1"] = frequent
    findings.tables["sentence_counts"] = (
        sentences.groupby(["use", "group", "label"]).size().reset_index(name="sentences")
    )
    if anonymous := [name for name in settings.second_language_groups if name in inputs.outside["groups"]]:
        findings.notes.append(
            f"The files of {', '.join(anonymous)} name no authors, so training and audit are disjoint by sentence only."
        )
    return with_audit(findings, audit_classes(inputs, inputs.names))
