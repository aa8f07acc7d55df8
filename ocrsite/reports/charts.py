"""A report's figures. Every mark carries "point key/model", which a click opens."""

from collections.abc import Sequence

import numpy as np

from ocrsite.figures.base import Figure, Trace, axis, class_axis, colour, figure, line, plain
from ocrsite.ml.robustness.plan import CLEAN, Grid, Point, Sweep
from ocrsite.ml.robustness.results import Results

MOST_CLASS_ROWS = 40
MOST_NUMBERED_CELLS = 100
# Failure is what a reader looks for, so it gets the colour.
ACCURACY_SCALE = [[0, "rgba(213,94,0,0.95)"], [1, "rgba(213,94,0,0.03)"]]
ACCURACY_AXIS = {"tickformat": ".0%", "range": [-0.02, 1.03], "fixedrange": True}
CURVE_MARGIN = {"l": 44, "r": 8, "t": 8, "b": 8, "autoexpand": True}
"""The strip of examples under a curve has the same margins, so each stands under its severity."""
PAPER_MARK = {
    "symbol": "diamond",
    "size": 11,
    "color": "#fff",
    "line": {"width": 1.5, "color": "#222"},
}
POINT_HOVER = "%{text}<extra>%{fullData.name}</extra>"


def target(point: Point, model: int) -> str:
    return f"{point.key}/{model}"


def strip_range(sweep: Sweep) -> tuple[float, float]:
    """The severities at a curve's edges, with room for half an example past each end."""
    low, high = sweep.span
    room = (high - low) / (2 * min(len(sweep.severities), 9) - 2)
    return low - room, high + room


def empty_curve_figure(sweep: Sweep, names: Sequence[str]) -> Figure:
    """A band for each model, then a line for each, which `curve_figure` or a live page fills in."""
    band = {"mode": "none", "fill": "toself", "opacity": 0.18, "hoverinfo": "skip"}
    bands = [{**band, "fillcolor": colour(model)} for model in range(len(names))]
    lines = [_series(name, model) for model, name in enumerate(names)]
    return figure(
        bands + lines,
        xaxis={"range": strip_range(sweep), "fixedrange": True, **_severity_ticks(sweep)},
        yaxis={**ACCURACY_AXIS, "automargin": False},
        margin=CURVE_MARGIN,
        showlegend=False,
        hovermode="closest",
    )


def curve_figure(results: Results, sweep: Sweep, level: float) -> Figure:
    """Accuracy against severity, with 95% bands and a dotted line at `level`."""
    curve = empty_curve_figure(sweep, [entrant.name for entrant in results.entrants])
    bands, lines = curve["data"][: len(results.models)], curve["data"][len(results.models) :]
    for model in results.models:
        low, high = np.round([results.at(point).interval(model) for point in sweep.points], 4).T
        marks, accuracies = _marks(results, sweep.points, model)
        outline = [*high.tolist(), *low[::-1].tolist()]
        bands[model].update(x=sweep.severities + sweep.severities[::-1], y=outline)
        lines[model].update(marks, x=sweep.severities, y=accuracies)
    across = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level}
    dotted = {"line": {"color": "#888", "width": 1, "dash": "dot"}, "layer": "below"}
    curve["layout"]["shapes"] = [across | dotted]
    return curve


def live_marks(results: Results, point: Point) -> dict[str, object]:
    """What a point that has just been measured adds to the curves of a live page, if anything."""
    tally = results.at(point)
    severities = {
        sweep.name: sweep.severities[sweep.points.index(point)]
        for sweep in results.plan.sweeps
        if point in sweep.points
    }
    marks = [
        (tally.accuracy(model), *tally.interval(model), _words(results, point, model))
        for model in results.models
    ]
    return {"severities": severities, "marks": marks} if severities else {}


def polar_figure(results: Results, rotation: Sweep) -> Figure:
    """Accuracy by angle, with upright at the top: a model that ignores rotation is a circle."""
    traces = []
    for model in results.models:
        marks, accuracies = _marks(results, rotation.points, model)
        traces.append(
            {**marks, "type": "scatterpolar", "theta": rotation.severities, "r": accuracies}
        )
    angles = range(-135, 181, 45)
    angular = {
        "rotation": 90,
        "tickvals": [angle % 360 for angle in angles],
        "ticktext": [rotation.axis.format(angle) for angle in angles],
    }
    radial = {"range": [0, 1.03], "tickvals": [0.5, 1], "tickformat": ".0%", "showline": False}
    return figure(
        traces,
        polar={"angularaxis": angular, "radialaxis": radial},
        margin={"l": 44, "r": 44, "t": 28, "b": 28},
        showlegend=False,
        dragmode=False,
    )


def grid_figure(results: Results, grid: Grid, model: int) -> Figure:
    rows = grid.rows
    return _heat_map(
        [[results.at(point).accuracy(model) for point in row] for row in rows],
        [[target(point, model) for point in row] for row in rows],
        xaxis=_severity_axis(grid.across),
        yaxis=_severity_axis(grid.down),
    )


def class_rows(results: Results, sweep: Sweep) -> list[int]:
    """The classes that were tested or, of very many, those that this distortion hurts most."""
    tallies = [results.at(point) for point in sweep.points]
    tested = np.flatnonzero(np.min([tally.shown for tally in tallies], axis=0))
    shares = sum(np.sum(t.right, axis=0)[tested] / np.take(t.shown, tested) for t in tallies)
    return sorted(tested[np.argsort(shares, kind="stable")[:MOST_CLASS_ROWS]].tolist())


def class_figure(results: Results, sweep: Sweep, model: int, rows: Sequence[int]) -> Figure:
    points = sweep.points
    tallies = [results.at(point) for point in points]
    names = [results.classes[row] for row in rows]
    return _heat_map(
        [[tally.right[model][row] / tally.shown[row] for tally in tallies] for row in rows],
        [[f"{target(point, model)}/{row}" for point in points] for row in rows],
        xaxis=_severity_axis(sweep),
        yaxis=class_axis("Class", names, autorange="reversed", fixedrange=True),
    )


def protocol_figure(results: Results) -> Figure:
    """A bar for each model in each trial, and a diamond at what the paper reports."""
    trials = results.plan.trials
    names = ["clean", *(trial.name for trial in trials)]
    points = [CLEAN, *(trial.point for trial in trials)]
    traces = []
    for model in results.models:
        marks, accuracies = _marks(results, points, model)
        low, high = np.array([results.at(point).interval(model) for point in points]).T
        error = {"array": (high - accuracies).tolist(), "arrayminus": (accuracies - low).tolist()}
        bars = {"type": "bar", "x": names, "y": accuracies, "textposition": "none"}
        whiskers = {**error, "color": "#888", "thickness": 1, "width": 2}
        traces.append({**marks, **bars, "marker": {"color": colour(model)}, "error_y": whiskers})
    paper = {
        "name": "Fedyaev and Makhno",
        "x": names,
        "y": [results.plan.paper_clean_accuracy, *(trial.paper_accuracy for trial in trials)],
        "mode": "markers",
        "marker": PAPER_MARK,
        "hovertemplate": "%{x}: %{y:.0%}<extra>%{fullData.name}</extra>",
    }
    yaxis = {**ACCURACY_AXIS, "range": [0, 1.06]}
    return figure([*traces, paper], xaxis={"fixedrange": True}, yaxis=yaxis, showlegend=False)


def _series(name: str, model: int) -> Trace:
    return {
        "name": plain(name),
        "mode": "lines+markers",
        "line": line(model),
        "marker": {"size": 5},
        "hovertemplate": POINT_HOVER,
    }


def _marks(results: Results, points: Sequence[Point], model: int) -> tuple[Trace, list[float]]:
    """What a model's trace has in common on any axes, and its accuracy at each point."""
    trace = _series(results.entrants[model].name, model) | {
        "text": [_words(results, point, model) for point in points],
        "customdata": [target(point, model) for point in points],
    }
    return trace, [results.at(point).accuracy(model) for point in points]


def _words(results: Results, point: Point, model: int) -> str:
    tally = results.at(point)
    low, high = tally.interval(model)
    return (
        f"{results.plan.describe(point)}<br>{tally.accuracy(model):.1%} ({low:.1%} to {high:.1%})"
    )


def _heat_map(cells: list[list[float]], targets: list[list[str]], **axes: object) -> Figure:
    numbered = len(cells) * len(cells[0]) <= MOST_NUMBERED_CELLS
    trace = {
        "type": "heatmap",
        "z": np.round(np.multiply(cells, 100), 1).tolist(),
        "customdata": targets,
        "zmin": 0,
        "zmax": 100,
        "colorscale": ACCURACY_SCALE,
        "colorbar": {"thickness": 8, "outlinewidth": 0, "ticksuffix": "%", "xpad": 4},
        "showscale": not numbered,
        "texttemplate": "%{z:.0f}" if numbered else "",
        "hovertemplate": "%{x}, %{y}: %{z:.1f}% right<extra></extra>",
        "xgap": 1,
        "ygap": 1,
    }
    return figure([trace], **axes, margin={"t": 4})


def _tick_text(sweep: Sweep, severity: float) -> str:
    """A unit that is a whole word has no room on an axis."""
    return sweep.axis.format(severity) if len(sweep.axis.unit) <= 2 else f"{severity:g}"


def _severity_ticks(sweep: Sweep) -> dict[str, object]:
    shown = shown_severities(sweep)
    texts = [_tick_text(sweep, severity) for severity in shown]
    return {"tickvals": shown, "ticktext": texts, "tickangle": 0, "zeroline": False}


def _severity_axis(sweep: Sweep) -> dict[str, object]:
    """For heat maps, whose cells stand at equal distances whatever their severities."""
    shown = shown_severities(sweep)
    return axis(
        sweep.title,
        tickvals=[sweep.severities.index(severity) for severity in shown],
        ticktext=[_tick_text(sweep, severity) for severity in shown],
        labelalias={place: sweep.axis.format(s) for place, s in enumerate(sweep.severities)},
        showgrid=False,
        zeroline=False,
        fixedrange=True,
    )


def shown_severities(sweep: Sweep) -> list[float]:
    """The severities that get a label and an example: about seven, clear of each other."""
    start, end = strip_range(sweep)
    shown = [sweep.axis.neutral]
    for severity in sorted(sweep.severities, key=lambda each: abs(each - sweep.axis.neutral)):
        if min(abs(severity - other) for other in shown) >= (end - start) / 8.5:
            shown.append(severity)
    return sorted(shown)
