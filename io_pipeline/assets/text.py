"""The target `text`. It downloads two models, so it runs only by name."""

import dagster as dg

from io_pipeline.assets.faults import explaining
from io_pipeline.assets.metadata import markdown_table
from io_pipeline.assets.resources import LakeResource
from io_pipeline.assets.studies import study_asset
from io_pipeline.assets.tables import posts
from io_pipeline.workflows.text import TextStudy


def _masked(context: dg.AssetExecutionContext, lake: LakeResource) -> TextStudy:
    study = TextStudy(lake)
    with explaining(context), study.noting_refusal():
        study.prepare()
        study.mask_sentences()
    return study


@dg.asset(deps=[posts], group_name="text", kinds={"huggingface"})
def masked_sentences(context: dg.AssetExecutionContext, lake: LakeResource) -> None:
    """Samples of clean sentences, each also with its named entities replaced by their tags."""
    study = _masked(context, lake)
    frequent = markdown_table(list(study.frequent.columns), study.frequent.to_numpy().tolist())
    context.add_asset_metadata({"dagster/row_count": len(study.sentences), "frequent_entities": frequent})


@dg.asset(deps=[masked_sentences], group_name="text", kinds={"pytorch"})
def sentence_vectors(context: dg.AssetExecutionContext, lake: LakeResource) -> None:
    """The frozen encoder's [CLS] vector of each sentence, masked and unmasked. Fine-tuning needs none."""
    if not lake.settings.text.fine_tune:
        study = _masked(context, lake)
        with explaining(context):
            context.add_asset_metadata({name: len(study.vectors(name)) for name in ("unmasked", "masked")})


text_study = study_asset("text_study", TextStudy, "Cross-validation and the fairness audit.", [sentence_vectors])


@dg.asset_check(asset=text_study)
def groups_are_treated_alike(lake: LakeResource) -> dg.AssetCheckResult:
    """No audited group's false-positive rate is over text.max_rate_ratio times the reference's."""
    unfair = TextStudy.cell_in(lake).facts.get("unfair", ["No groups were audited: see text.groups."])
    return dg.AssetCheckResult(passed=not unfair, severity=dg.AssetCheckSeverity.WARN, description=" ".join(unfair))
