"""Figure building blocks. None uses pyplot, so nothing needs a screen or keeps global state."""

import io

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def panels(columns: int = 1, rows: int = 1, width: float = 5.5, height: float = 4) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width * columns, height * rows), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False).ravel())


def literal(text: object) -> str:
    """A name as it is: matplotlib would read text between dollar signs as a formula."""
    return str(text).replace("$", r"\$")


def heat_map(axes: Axes, table: pd.DataFrame, title: str) -> None:
    values = table.to_numpy(float)
    image = axes.imshow(values, cmap="viridis")
    axes.set_xticks(range(table.shape[1]), map(literal, table.columns), rotation=45, ha="right", fontsize=8)
    axes.set_yticks(range(table.shape[0]), map(literal, table.index), fontsize=8)
    axes.set(title=title, xlabel=table.columns.name or "", ylabel=table.index.name or "")
    axes.figure.colorbar(image, ax=axes, shrink=0.8)
    if max(table.shape) <= 10:
        for (row, column), value in np.ndenumerate(values):
            if np.isfinite(value):
                colour = "black" if np.asarray(image.norm(value)) > 0.6 else "white"
                axes.text(column, row, f"{value:.2g}", ha="center", va="center", color=colour, fontsize=6)


def as_png(figure: Figure, is_simulated: bool) -> bytes:
    if is_simulated:
        figure.supxlabel("Simulated data", color="firebrick", fontsize=10)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110)
    return buffer.getvalue()
