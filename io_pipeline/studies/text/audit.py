"""Table 3: how often each group of known-authentic writers is falsely accused."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from io_pipeline.evaluation.metrics import THRESHOLD
from io_pipeline.evaluation.plots import literal, panels
from io_pipeline.studies.text.entities import has_any
from io_pipeline.studies.text.evaluation import MASKINGS, Outcome
from io_pipeline.studies.text.significance import paired_t_test, rate_interval

REFERENCE = "(reference)"
ALL = "all"


def _subsets(
    sentences: pd.DataFrame, entities: list[str], reference: list[str]
) -> Iterator[tuple[str, str, pd.Series]]:
    is_sampled = sentences["use"] == "audit"
    subsets = {
        ALL: is_sampled,
        "with frequent entities": sentences["use"] == "entity audit",
        "without frequent entities": is_sampled & ~has_any(sentences["text"], entities),
    }
    groups = {name: [name] for name in dict.fromkeys(sentences.loc[is_sampled, "group"])} | {REFERENCE: reference}
    for name, members in groups.items():
        for subset, is_in in subsets.items():
            if (rows := is_in & sentences["group"].isin(members)).any():
                yield name, subset, rows


def audit_table(
    sentences: pd.DataFrame, outcomes: list[Outcome], entities: list[str], reference: list[str]
) -> pd.DataFrame:
    """One row per training, masking, group and subset. `t` and `p` compare unmasked with masked over the fits."""
    scores = {(one.training, one.masking): one.scores for one in outcomes}
    rows: list[dict[str, Any]] = []
    for group, subset, is_in in _subsets(sentences, entities, reference):
        authors = sentences.loc[is_in, "author"].to_numpy()
        for training in dict.fromkeys(one.training for one in outcomes):
            flags = {masking: scores[training, masking][is_in.to_numpy()] >= THRESHOLD for masking in MASKINGS}
            t, p = paired_t_test(*(flagged.mean(axis=0) for flagged in flags.values()))
            for masking, flagged in flags.items():
                low, high = rate_interval(flagged.mean(axis=1), authors)
                keys = {
                    "training": training,
                    "masking": masking,
                    "group": group,
                    "subset": subset,
                    "sentences": len(flagged),
                }
                rows.append(keys | {"false_positive_rate": flagged.mean(), "low": low, "high": high, "t": t, "p": p})
    table, alike = pd.DataFrame(rows), ["training", "masking", "subset"]
    base = table.join(
        table[table["group"] == REFERENCE].set_index(alike)["false_positive_rate"].rename("base"), on=alike
    )["base"]
    return table.assign(gap=table["false_positive_rate"] - base, ratio=table["false_positive_rate"] / base)


def audit_figure(table: pd.DataFrame) -> Figure:
    shown = table[~table["training"].str.contains(" without ")]
    groups, subsets = (list(dict.fromkeys(shown[name])) for name in ("group", "subset"))
    figure, axes = panels(len(subsets), 1, 5, 2 + 0.5 * len(groups))
    for panel, subset in zip(axes, subsets, strict=True):
        for offset, (keys, rows) in enumerate(
            shown[shown["subset"] == subset].groupby(["training", "masking"], sort=False)
        ):
            rates, places = (
                rows["false_positive_rate"],
                [groups.index(name) + 0.18 * (offset - 1.5) for name in rows["group"]],
            )
            errors = [(rates - rows["low"]).clip(lower=0), (rows["high"] - rates).clip(lower=0)]
            panel.errorbar(rates, places, xerr=errors, fmt="o", markersize=4, label=", ".join(keys))
        panel.set_yticks(range(len(groups)), map(literal, groups))
        panel.set(title=f"Sentences: {subset}", xlabel="false-positive rate, with its 95% interval", xlim=(0, None))
    axes[0].legend(fontsize=8)
    return figure
