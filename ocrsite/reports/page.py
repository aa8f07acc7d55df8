"""The whole of a report, as the context of `robustness/report/body.html`."""

from typing import Any

from ocrsite.ml.robustness.findings import break_words, default_level, findings, percent
from ocrsite.ml.robustness.plan import CLEAN, Point, Sweep
from ocrsite.ml.robustness.reportfile import ReportFile
from ocrsite.ml.robustness.results import Results
from ocrsite.reports import charts

Context = dict[str, Any]


def page_context(report: ReportFile, level: float | None = None) -> Context:
    """`level` is the accuracy below which a model counts as broken."""
    results = report.results
    plan, level = results.plan, level or default_level(results)
    rotation = next((sweep for sweep in plan.sweeps if sweep.name == "rotation"), None)
    return {
        "results": results,
        "entrants": results.entrants,
        "level": percent(level),
        "findings": findings(results, level),
        "clean": _point_cells(results, CLEAN),
        "sweeps": [_sweep(report, sweep, level) for sweep in plan.sweeps],
        "polar": rotation and charts.polar_figure(results, rotation),
        "grids": plan.grid
        and [
            (entrant, charts.grid_figure(results, plan.grid, model))
            for model, entrant in enumerate(results.entrants)
        ],
        "protocol": charts.protocol_figure(results),
        "trials": [(trial, _point_cells(results, trial.point)) for trial in plan.trials],
    }


def _sweep(report: ReportFile, sweep: Sweep, level: float) -> Context:
    results = report.results
    contest, rows = results.contests[sweep.name], charts.class_rows(results, sweep)
    return {
        **dict(sweep),
        "range": " to ".join(map(sweep.axis.format, sweep.span)),
        "cells": [
            {
                "accuracy": accuracy,
                "leads": _leads(contest.front, model, results),
                "breaks": break_words(results, sweep, model, level),
                "target": charts.target(_worst_point(results, sweep, model), model),
            }
            for model, accuracy in enumerate(contest.accuracies)
        ],
        "curve": charts.curve_figure(results, sweep, level),
        "examples": _examples(report, sweep),
        "class_rows": len(rows),
        "by_class": [
            (entrant, charts.class_figure(results, sweep, model, rows))
            for model, entrant in enumerate(results.entrants)
        ],
    }


def _examples(report: ReportFile, sweep: Sweep) -> list[Context]:
    images = dict(zip(sweep.severities, report.examples(sweep), strict=True))
    start, end = charts.strip_range(sweep)
    return [
        {
            "pixels": images[severity],
            "words": sweep.describe(severity),
            "left": f"{(severity - start) / (end - start):.2%}",
            "target": charts.target(sweep.point(severity), 0),
        }
        for severity in charts.shown_severities(sweep)
    ]


def _point_cells(results: Results, point: Point) -> list[Context]:
    tally, front = results.at(point), results.contests[point.key].front
    return [
        {
            "accuracy": tally.accuracy(model),
            "interval": tally.interval(model),
            "leads": _leads(front, model, results),
            "target": charts.target(point, model),
        }
        for model in results.models
    ]


def _leads(front: list[int], model: int, results: Results) -> bool:
    return len(results.entrants) > 1 and model in front


def _worst_point(results: Results, sweep: Sweep, model: int) -> Point:
    return min(sweep.points, key=lambda point: results.at(point).accuracy(model))
