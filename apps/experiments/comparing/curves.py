"""Training curves: finished runs' whole, and empty ones for `static/js/curves.js` to fill."""

from typing import Any

import numpy as np

from apps.experiments.comparing.comparison import Comparison, Entry
from apps.experiments.models import Run
from ocrsite.figures.base import Trace, axis, figure, line, plain
from ocrsite.figures.confusion import confusion_figure
from ocrsite.ml.dataset import Split

Points = list[dict[str, float]]

MEASURES = {
    "loss": ("Training loss", {"type": "log", "tickformat": ".2~g"}),
    "accuracy": ("Validation accuracy", {"tickformat": ".1~%"}),
    "gradient_norm": ("Gradient norm", {"type": "log", "tickformat": ".2~g"}),
}


def curves(comparison: Comparison) -> dict[str, Any]:
    finished = Run.objects.filter(pk__in=[entry.run.pk for entry in comparison.chosen])
    points: dict[object, Points] = dict(finished.values_list("pk", "curves"))
    entries = [*comparison.chosen, *comparison.unfinished]
    xaxis = axis("Share of the training done", tickformat=".0%", range=[0, 1.02])
    charts = []
    for measure, (title, scale) in MEASURES.items():
        traces = [_trace(entry, measure, points.get(entry.run.pk, [])) for entry in entries]
        if comparison.unfinished or any(len(trace["x"]) > 1 for trace in traces):
            drawn = figure(traces, xaxis=xaxis, yaxis=axis(title, **scale), showlegend=False)
            charts.append({"measure": measure, "title": title, "figure": drawn})
    return {"charts": charts, "live": _live(comparison.unfinished)}


def _trace(entry: Entry, measure: str, points: Points) -> Trace:
    known = [point for point in points if measure in point]
    return {
        "x": [point["fraction"] for point in known],
        "y": [point[measure] for point in known],
        "name": plain(entry.run.name),
        "meta": entry.run.job_id,
        "mode": "lines+markers",
        "marker": {"size": 3},
        "line": line(entry.index),
    }


def _live(entries: list[Entry]) -> dict[str, Any]:
    """Each unfinished run's job, and a matrix over the classes that it trains on, to be filled."""
    runs = {_matrix_key(entry.run): entry.run for entry in entries}
    empty = np.zeros((1, 1), int)
    return {
        "matrices": {key: confusion_figure(empty, _trained_on(run)) for key, run in runs.items()},
        "runs": [
            {"job": entry.run.job_id, "name": entry.run.name, "matrix": _matrix_key(entry.run)}
            for entry in entries
        ],
    }


def _matrix_key(run: Run) -> str:
    return f"{run.experiment.version_id}/{bool(run.per_class)}"


def _trained_on(run: Run) -> list[str]:
    version = run.experiment.version
    splits = [Split.TRAIN] if run.per_class else [Split.TRAIN, Split.VALIDATION]
    rows = zip(version.classes, version.counts, strict=True)
    return [name for name, counts in rows if any(counts[split] for split in splits)]
