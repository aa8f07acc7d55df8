"""A report's numbers as one long table, for CSV: a row for each model at each point."""

from collections.abc import Iterator

from ocrsite.ml.robustness.plan import CLEAN, Plan, Point
from ocrsite.ml.robustness.results import Results

CONDITION = ("distortion", "severity", "unit", "second_severity", "second_unit")
HEADER = ("model", *CONDITION, "images", "right", "accuracy", "low_95", "high_95")


def table_rows(results: Results) -> Iterator[tuple[object, ...]]:
    for model, entrant in enumerate(results.entrants):
        for point, *condition in _conditions(results.plan):
            tally = results.at(point)
            condition += [""] * (len(CONDITION) - len(condition))
            shares = (round(share, 6) for share in (tally.accuracy(model), *tally.interval(model)))
            yield entrant.name, *condition, tally.images, sum(tally.right[model]), *shares


def _conditions(plan: Plan) -> Iterator[tuple[Point, *tuple[object, ...]]]:
    """Each curve is whole, with its neutral point, so that it can be plotted as it stands."""
    yield CLEAN, "clean"
    for trial in plan.trials:
        yield trial.point, f"protocol {trial.name}"
    for sweep in plan.sweeps:
        for severity in sweep.severities:
            yield sweep.point(severity), sweep.name, severity, sweep.axis.unit
    if grid := plan.grid:
        across, down = grid.across, grid.down
        name = f"{across.name} × {down.name}"
        for second, row in zip(down.severities, grid.rows, strict=True):
            for first, point in zip(across.severities, row, strict=True):
                yield point, name, first, across.axis.unit, second, down.axis.unit
