"""Images as points in a plane, by class."""

from collections.abc import Sequence

import numpy as np

from ocrsite.figures.base import PALETTE, Figure, axis, colour, figure, plain
from ocrsite.ml.arrays import Floats, Integers

SYMBOLS = ("circle", "cross", "diamond", "x", "square", "triangle-up", "star", "triangle-down")
MOST_LEGEND_ENTRIES = 12


def scatter_figure(
    points: Floats, titles: tuple[str, str], labels: Integers, classes: Sequence[str]
) -> Figure:
    """(N, 2) points, each with its row as `customdata`, and each class's name amid its points."""
    traces, names = [], []
    for order, label in enumerate(np.unique(labels).tolist()):
        rows = np.flatnonzero(labels == label)
        x, y = points[rows].T.astype(float).round(5)
        symbol = SYMBOLS[order // len(PALETTE) % len(SYMBOLS)]
        name = plain(classes[label])
        traces.append(
            {
                "x": x.tolist(),
                "y": y.tolist(),
                "customdata": rows.tolist(),
                "name": name,
                "meta": classes[label],
                "mode": "markers",
                "hoverinfo": "none",
                "marker": {"color": colour(order), "symbol": symbol, "size": 6, "opacity": 0.7},
            }
        )
        middle = {"x": float(np.median(x)), "y": float(np.median(y)), "showarrow": False}
        look = {"bgcolor": "white", "bordercolor": colour(order), "borderwidth": 2}
        names.append({"text": name, "font": {"color": "black"}, **middle, **look})
    return figure(
        traces,
        xaxis=axis(titles[0], zeroline=False),
        yaxis=axis(titles[1], zeroline=False),
        annotations=names,
        dragmode="lasso",
        hovermode="closest",
        showlegend=len(traces) <= MOST_LEGEND_ENTRIES,
    )
