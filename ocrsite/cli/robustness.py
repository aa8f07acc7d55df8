"""`ocrsite robustness`: how models hold up under distortion."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ocrsite.cli import app
from ocrsite.cli.data import Data, with_data
from ocrsite.cli.destination import replacing
from ocrsite.cli.output import AsJson, print_json, print_note, print_table, progress_bar
from ocrsite.ml.errors import InputError

if TYPE_CHECKING:
    from typing import IO

    from ocrsite.ml.dataset import Dataset
    from ocrsite.ml.model import TrainedModel
    from ocrsite.ml.robustness.plan import Plan
    from ocrsite.ml.robustness.results import Results
    from ocrsite.ml.severity import Span


def _option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


@app.command()
@with_data
def robustness(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model file, or `digits`.")],
    data: Data,
    *,
    versus: Annotated[list[str] | None, _option("MODEL", "Add a model; can be repeated.")] = None,
    preset: Annotated[str, _option("NAME", "protocol, quick or full.")] = "protocol",
    ranges: Annotated[
        list[str] | None,
        _option("NAME=LOW:HIGH", "Change or add a curve, as in rotation=-45:45.", "--range"),
    ] = None,
    images: Annotated[int | None, _option("N", "Distort a sample of N images.")] = None,
    seed: Annotated[int, _option("S", "One seed gives the same distorted images.")] = 0,
    level: Annotated[float | None, _option("PERCENT", "Below this, a model has broken.")] = None,
    html: Annotated[Path | None, _option("FILE", "Write the report as one HTML file.")] = None,
    csv: Annotated[Path | None, _option("FILE", "Write every point as CSV.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure accuracy under rotation, scale, noise and more."""
    from ocrsite.ml import load_model
    from ocrsite.ml.robustness.findings import default_level
    from ocrsite.ml.robustness.presets import find_preset, make_plan

    chosen, changes = find_preset(preset), dict(map(_parse_range, ranges or []))
    if level is not None and not 1 <= level <= 100:
        raise InputError("--level is a percentage between 1 and 100.")
    if html and csv and html.resolve() == csv.resolve():
        raise InputError("--html and --csv name the same file.")
    sources = [model, *(versus or [])]
    models = [(Path(source).stem, load_model(source)) for source in sources]
    with ExitStack() as stack:
        inputs = [*data.paths, *map(Path, sources)]
        html_file, csv_file = (
            stack.enter_context(replacing(path, sparing=inputs)) if path else None
            for path in (html, csv)
        )
        dataset = data.read().for_scoring()
        side_px = min(dataset.images.shape[1:])
        # The protocol's curves cost four times its trials, and only the files show them.
        spans = chosen.ranges(side_px) if preset != "protocol" or html or csv else {}
        plan = make_plan(preset, side_px, ranges=spans | changes, seed=seed, most_images=images)
        report = stack.enter_context(tempfile.TemporaryFile())
        results = _measure(models, dataset, plan, report)
        broken_below = level / 100 if level else default_level(results)
        if html_file:
            html_file.write(_html(report, dataset, data, broken_below))
        if csv_file:
            csv_file.write(_csv(results))
    if as_json:
        print_json(_as_json(results, broken_below))
    else:
        _print(results, broken_below)


def _parse_range(text: str) -> tuple[str, Span]:
    name, _, span = text.partition("=")
    try:
        low, high = map(float, span.split(":"))
    except ValueError:
        raise InputError(f"--range takes NAME=LOW:HIGH, not “{text}”.") from None
    return name.strip().lower(), (low, high)


def _measure(
    models: list[tuple[str, TrainedModel]], dataset: Dataset, plan: Plan, file: IO[bytes]
) -> Results:
    from ocrsite.ml.dataset import Split
    from ocrsite.ml.robustness.measuring import measure
    from ocrsite.ml.tensors import best_device

    for _, model in models:
        model.classifier.to(best_device())
    with progress_bar("Measuring") as move_bar:
        candidates = dataset.indices(Split.TEST)
        results = measure(
            models, dataset, candidates, plan, file, lambda so_far, _: move_bar(so_far.fraction)
        )
    if results.seen_in_training:
        print_note(f"Left out {results.seen_in_training:,} images that were used in training.")
    if results.of_unknown_class:
        print_note(f"Left out {results.of_unknown_class:,} images of classes that a model lacks.")
    return results


def _html(file: IO[bytes], dataset: Dataset, data: Data, level: float) -> bytes:
    from ocrsite.ml.robustness.findings import in_words
    from ocrsite.ml.robustness.reportfile import ReportFile
    from ocrsite.reports.html_file import report_html
    from ocrsite.reports.point import Evidence

    evidence = Evidence(ReportFile(file), dataset)
    title = f"Robustness of {in_words(entrant.name for entrant in evidence.results.entrants)}"
    return report_html(evidence, title, in_words(p.resolve().name for p in data.paths), level)


def _csv(results: Results) -> bytes:
    from apps.common.downloads import csv_bytes
    from ocrsite.reports.table import HEADER, table_rows

    return csv_bytes(HEADER, table_rows(results))


def _as_json(results: Results, level: float) -> dict[str, object]:
    """The first model's accuracies stand at the top; a trial that cannot be run is null."""
    from ocrsite.ml.distortions.protocol import TRIALS
    from ocrsite.reports.summary import summary

    return {
        "clean": None,
        **dict.fromkeys(TRIALS),
        **results.protocol(0),
        **summary(results, level),
    }


def _print(results: Results, level: float) -> None:
    from ocrsite.ml.robustness.findings import break_words, findings, percent

    names = [entrant.name for entrant in results.entrants]
    columns = [results.protocol(model) for model in results.models]
    rows = [[trial, *(f"{column[trial]:.2%}" for column in columns)] for trial in columns[0]]
    print_table(rows, ["Protocol", *names])
    if sweeps := results.plan.sweeps:
        rows = [
            [sweep.title]
            + [
                f"{mean:.1%} ({break_words(results, sweep, model, level)})"
                for model, mean in enumerate(results.contests[sweep.name].accuracies)
            ]
            for sweep in sweeps
        ]
        print()
        print_table(rows, [f"Mean (below {percent(level)} at)", *names])
    print("", *findings(results, level), sep="\n")
