"""How each class fares."""

from typing import Any

from apps.experiments.comparing.comparison import Comparison
from ocrsite.figures.base import Figure, axis, class_axis, figure, plain
from ocrsite.ml.comparison import class_scores


def classes(comparison: Comparison) -> dict[str, Any]:
    model = comparison.find(comparison.options.a) or comparison.opened[0]
    rows = list(zip(comparison.classes, class_scores(model.confusion), strict=True))
    return {"a": model, "class_rows": rows, "figure": _f1_figure(comparison)}


def _f1_figure(comparison: Comparison) -> Figure:
    traces = [
        {
            "y": [scores.f1 for scores in class_scores(each.confusion)],
            "name": plain(each.run.name),
            "mode": "markers",
            "marker": {"color": each.colour, "size": 8, "opacity": 0.85},
            "hovertext": list(map(plain, comparison.classes)),
            "hovertemplate": "%{hovertext}: %{y:.2%}",
        }
        for each in comparison.paired
    ]
    return figure(
        traces,
        xaxis=class_axis("Class", comparison.classes),
        yaxis=axis("F1", tickformat=".1~%"),
        showlegend=True,
    )
