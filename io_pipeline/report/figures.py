"""The report's picture of the gaps between shares of one link."""

import numpy as np
from matplotlib.figure import Figure

from io_pipeline.evaluation.plots import literal, panels
from io_pipeline.lake.lake import Lake
from io_pipeline.pipeline.tables.coordination import counts_led_by

_CAMPAIGNS_DRAWN = 8


def interarrival_plot(lake: Lake) -> Figure | None:
    led = counts_led_by(lake.cells("co_url_histograms", "month=*"))
    counts = {name: np.array(led.get(name, [])) for name in lake.campaigns}
    roles = list(dict.fromkeys(lake.campaigns[name].role for name in counts if counts[name].any()))
    if not roles:
        return None
    figure, axes = panels(len(roles), 1, 4.2, 3.2)
    for panel, role in zip(axes, roles, strict=True):
        names = [name for name in counts if lake.campaigns[name].role == role and counts[name].any()]
        for name in sorted(names, key=lambda name: -counts[name].sum())[:_CAMPAIGNS_DRAWN]:
            panel.stairs(
                counts[name] / counts[name].sum(), range(len(counts[name]) + 1), baseline=None, label=literal(name)
            )
        panel.set(title=role, xlabel="minutes between two shares of a link", ylabel="share of co-URLs", yscale="log")
        panel.sharey(axes[0])
        panel.legend(fontsize=7)
    return figure
