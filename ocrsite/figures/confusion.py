"""The confusion matrix as a heat map."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocrsite.figures.base import DIVERGING, SEQUENTIAL, Figure, class_axis, figure

MOST_NUMBERED_CLASSES = 20


def confusion_figure(
    cells: NDArray[np.number],
    classes: Sequence[str],
    *,
    shares: bool = False,
    signed: bool = False,
) -> Figure:
    """Rows are true classes and columns answers, so a click picks `y` read as `x`.

    `cells` holds counts, or fractions if `shares`; `signed` ones are a difference of two matrices.
    """
    reach = float(np.abs(cells).max()) or 1
    sign = "+" if signed else ""
    trace = {
        "type": "heatmap",
        "z": (cells.round(4) if shares else cells).tolist(),
        "zmin": -reach if signed else 0,
        "zmax": reach,
        "colorscale": DIVERGING if signed else SEQUENTIAL,
        "showscale": len(classes) > MOST_NUMBERED_CLASSES,
        "colorbar": {"thickness": 8, "outlinewidth": 0, "tickformat": ".0%" if shares else ""},
        # `chart.js` writes the hover text and the numbers, which would triple the page if sent.
        "meta": {
            "confusion": sign + (".1%" if shares else ",d"),
            "numbered": len(classes) <= MOST_NUMBERED_CLASSES,
        },
    }
    font = {"size": 12 if len(classes) <= 36 else 9}
    ticks: dict[str, Any] = {
        "constrain": "domain",
        "tickfont": font,
    }
    upright, margins = {}, {}
    if max(map(len, classes)) <= 2:
        # Measuring the labels to make room for them is most of the time that drawing takes.
        ticks["automargin"], upright = False, {"tickangle": 0}
        margins = {"margin": {"l": 48, "b": 44}}
    return figure(
        [trace],
        xaxis=class_axis("Answer", classes, **ticks, **upright),
        yaxis=class_axis("True class", classes, autorange="reversed", scaleanchor="x", **ticks),
        **margins,
    )
