"""`ocrsite train`: one recipe, from data files to a model file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ocrsite.cli import app
from ocrsite.cli.data import Data, with_data
from ocrsite.cli.destination import replacing
from ocrsite.cli.output import AsJson, print_json, print_note, print_table, progress_bar
from ocrsite.ml.errors import InputError

if TYPE_CHECKING:
    from ocrsite.ml.dataset import Dataset
    from ocrsite.ml.evaluation import Scores
    from ocrsite.ml.model import TrainedModel


@app.command()
@with_data
def train(
    data: Data,
    *,
    recipe: Annotated[
        str, typer.Option(metavar="NAME", help="One of those that `ocrsite recipes` lists.")
    ] = "cnn",
    out: Annotated[Path, typer.Option(metavar="FILE", help="The model file to write.")],
    per_class: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Use the first N training images of each class."),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="S", min=0, max=2**32 - 1, help="One seed gives one result.")
    ] = 0,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting; can be repeated."),
    ] = None,
    start_from: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Fine-tune this cnn: a file, or `digits`.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train a model, save it, and score it on the test split."""
    from ocrsite.ml import load_model, modelfile, training
    from ocrsite.ml.families import find_recipe
    from ocrsite.ml.progress import FractionMonitor

    chosen = find_recipe(recipe).with_settings(dict(map(_assignment, settings or [])))
    source = None if start_from is None else load_model(start_from)
    with replacing(out, sparing=data.paths) as file:
        dataset = data.read().for_training()
        with progress_bar(f"Training {chosen.name}") as move_bar:
            model = training.train(
                dataset,
                chosen,
                seed=seed,
                per_class=per_class,
                start_from=source,
                monitor=FractionMonitor(move_bar),
            )
        file.write(modelfile.dumps(model))
    _print_result(model, _test_scores(model, dataset), out, as_json=as_json)


def _assignment(text: str) -> tuple[str, str]:
    key, separator, value = text.partition("=")
    if not separator:
        raise InputError(f"--set takes KEY=VALUE, not “{text}”.")
    return key.strip().lower().replace("-", "_"), value


def _test_scores(model: TrainedModel, dataset: Dataset) -> Scores | None:
    from ocrsite.ml.dataset import Split
    from ocrsite.ml.evaluation import evaluate

    try:
        evaluation = evaluate(model, dataset, dataset.indices(Split.TEST))
    except InputError as error:
        print_note(f"The model is saved, but has no test accuracy. {error}")
        return None
    return evaluation.scores


def _print_result(model: TrainedModel, scores: Scores | None, out: Path, *, as_json: bool) -> None:
    provenance = model.provenance
    if as_json:
        print_json(
            {
                "accuracy": scores.accuracy if scores else None,
                "test_images": len(scores.labels) if scores else 0,
                **provenance.model_dump(exclude={"libraries"}),
                "settings": model.classifier.config.model_dump(mode="json"),
                "model": str(out),
            }
        )
        return
    rows = [
        ("Recipe", provenance.recipe),
        ("Training time", f"{provenance.train_seconds:.1f} s on {provenance.device}"),
    ]
    if scores:
        errors = f"{(~scores.right).sum():,} wrong of {len(scores.labels):,}"
        rows.append(("Test accuracy", f"{scores.accuracy:.2%} ({errors})"))
    print_table([*rows, ("Model", out)])
