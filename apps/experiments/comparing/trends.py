"""Error against what it costs, against the amount of data, and against each swept setting."""

from collections.abc import Iterator, Sequence
from typing import Any

from natsort import natsorted

from apps.experiments.comparing.comparison import Comparison, Entry, Ranking, Seeds, grouped
from apps.experiments.plans import describe
from ocrsite.figures.base import Figure, Trace, axis, class_axis, figure, line, plain
from ocrsite.ml.comparison import calibration_curve
from ocrsite.ml.setting_text import setting_text

Titled = tuple[str, Figure]
PERCENT = ".2~%"


def trends(comparison: Comparison) -> dict[str, Any]:
    key = comparison.paired[0].run.test_key
    ranking = next(each for each in comparison.rankings if each.entries[0].run.test_key == key)
    return {
        "figures": [
            *_sweeps(ranking),
            *_learning_curve(ranking),
            ("Error against training time", _cost(ranking, "train_seconds", "Training time (s)")),
            ("Error against size", _cost(ranking, "size_bytes", "Model file (bytes)")),
            ("Calibration", _calibration(comparison)),
        ]
    }


def _cost(ranking: Ranking, measure: str, title: str) -> Figure:
    entries = ranking.entries
    intervals = [entry.run.accuracy_interval for entry in entries]
    accuracies = [entry.run.accuracy or 0 for entry in entries]
    trace = {
        "x": [getattr(entry.run, measure) for entry in entries],
        "y": [entry.run.error for entry in entries],
        "error_y": {
            "array": [a - low for a, (low, _) in zip(accuracies, intervals, strict=True)],
            "arrayminus": [high - a for a, (_, high) in zip(accuracies, intervals, strict=True)],
            "color": "grey",
            "thickness": 1,
        },
        "text": [plain(entry.run.name) for entry in entries],
        "mode": "markers+text" if len(entries) <= 8 else "markers",
        "textposition": "middle right",
        "cliponaxis": False,
        "marker": {"color": [entry.colour for entry in entries], "size": 10},
        "hovertemplate": "%{text}: %{y:.2%}<extra></extra>",
    }
    return figure(
        [trace],
        xaxis=axis(
            title, type="log", tickformat="~s" if measure == "size_bytes" else "~r", dtick="D2"
        ),
        yaxis=axis("Test error, with its 95% interval", tickformat=PERCENT, rangemode="tozero"),
        margin={"r": 64},
    )


def _calibration(comparison: Comparison) -> Figure:
    diagonal = {"color": "grey", "dash": "dot", "width": 1}
    traces: list[Trace] = [
        {"x": [0, 1], "y": [0, 1], "mode": "lines", "line": diagonal, "showlegend": False}
    ]
    for each in comparison.paired:
        confidence, accuracy, counts = calibration_curve(each.answers)
        trace = {
            "x": confidence,
            "y": accuracy,
            "customdata": counts,
            "name": plain(each.run.name),
            "mode": "lines+markers",
            "line": line(each.index) | {"width": 1},
            "marker": {"size": [min(14, 3 + count**0.4) for count in counts], "line": {"width": 0}},
            "hovertemplate": "%{customdata} images, %{x:.0%} sure, %{y:.0%} right",
        }
        traces.append(trace)
    return figure(
        traces,
        xaxis=axis("Confidence", tickformat=".0%"),
        yaxis=axis("Share right", tickformat=".0%"),
    )


def _learning_curve(ranking: Ranking) -> Iterator[Titled]:
    def name(entry: Entry) -> str:
        return describe(entry.run.recipe, entry.run.settings, None)

    if len({entry.run.training_images for entry in ranking.entries}) > 1:
        by_size = sorted(ranking.seeds, key=lambda seeds: seeds.first.run.training_images)
        traces = [
            _series(
                group,
                name(group[0].first),
                "error",
                [seeds.first.run.training_images for seeds in group],
            )
            | {"mode": "lines+markers"}
            for group in grouped(by_size, lambda seeds: name(seeds.first))
        ]
        xaxis = axis("Training images", type="log", dtick="D2", tickformat="~s")
        yaxis = axis("Test error", tickformat=PERCENT, rangemode="tozero")
        yield "Learning curves", figure(traces, xaxis=xaxis, yaxis=yaxis, showlegend=True)


def _sweeps(ranking: Ranking) -> Iterator[Titled]:
    for group in grouped(ranking.seeds, lambda seeds: seeds.first.run.recipe):
        runs = [seeds.first.run for seeds in group]
        for setting in sorted({name for run in runs for name in run.settings}):
            values = [run.settings.get(setting, run.config.get(setting)) for run in runs]
            if len(set(map(setting_text, values))) > 1:
                yield f"{runs[0].recipe}: {setting}", _sweep(group, setting, values)


def _sweep(group: list[Seeds], setting: str, values: list[Any]) -> Figure:
    if all(type(value) in (int, float) for value in values):
        xaxis = axis(setting, type="log" if 0 < 10 * min(values) <= max(values) else "linear")
    else:
        names = natsorted(set(map(setting_text, values)))
        xaxis = class_axis(setting, names)
        values = [names.index(setting_text(value)) for value in values]
    trace = _series(group, "", "validation_error", values)
    trace["marker"] = {"color": [seeds.first.colour for seeds in group], "size": 10}
    return figure([trace], xaxis=xaxis, yaxis=axis("Validation error", tickformat=PERCENT))


def _series(group: Sequence[Seeds], name: str, measure: str, x: Sequence[float]) -> Trace:
    """Each configuration's mean over its seeds, with their standard deviation."""
    spreads = [seeds.spreads[measure] for seeds in group]
    return {
        "x": x,
        "y": [spread and spread.mean for spread in spreads],
        "error_y": {
            "array": [spread and spread.deviation for spread in spreads],
            "color": "grey",
            "thickness": 1,
        },
        "name": plain(name),
        "mode": "markers",
        "line": line(min(seeds.first.index for seeds in group)),
        "hovertext": [plain(seeds.name) for seeds in group],
        "hovertemplate": "%{hovertext}: %{y:.2%}<extra></extra>",
    }
