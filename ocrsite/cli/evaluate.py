"""`ocrsite evaluate`: how often a model is right on images that it has never seen."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ocrsite.cli import app
from ocrsite.cli.data import Data, with_data
from ocrsite.cli.output import AsJson, print_json, print_note, print_table, progress_bar

if TYPE_CHECKING:
    from ocrsite.ml.evaluation import Evaluation

MOST_CLASSES_SHOWN = 12
MOST_MISTAKES_SHOWN = 5


@app.command()
@with_data
def evaluate(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model file, or `digits`.")],
    data: Data,
    as_json: AsJson = False,
) -> None:
    """Score a model on the data's test split, or on every image if it brings none."""
    from ocrsite.ml import evaluation, load_model
    from ocrsite.ml.dataset import Split

    trained = load_model(model)
    dataset = data.read().for_scoring()
    with progress_bar("Scoring") as move_bar:
        result = evaluation.evaluate(trained, dataset, dataset.indices(Split.TEST), move_bar)
    if seen := result.test.seen_in_training:
        print_note(f"Left out {seen:,} of the images, which the model was trained on.")
    if unknown := result.test.of_unknown_class:
        print_note(f"Left out {unknown:,} of the images, whose classes the model does not know.")
    (print_json if as_json else _print_summary)(_summary(result))


def _summary(result: Evaluation) -> dict[str, Any]:
    from ocrsite.ml.comparison import class_scores, most_confused
    from ocrsite.ml.statistics import wilson_interval

    scores = result.scores
    names, confusion = scores.classes, scores.confusion
    images, right = len(scores.labels), int(scores.right.sum())
    return {
        "images": images,
        "accuracy": scores.accuracy,
        "wrong": images - right,
        "interval": wilson_interval(right, images),
        "seen_in_training": result.test.seen_in_training,
        "of_unknown_class": result.test.of_unknown_class,
        "images_per_s": result.images_per_s,
        "classes": [
            {
                "name": name,
                "images": each.images,
                "sensitivity": each.sensitivity,
                "specificity": each.specificity,
            }
            for name, each in zip(names, class_scores(confusion), strict=True)
            if each.images
        ],
        "mistakes": [
            {
                "truth": names[truth],
                "answer": names[answer],
                "images": int(confusion[truth, answer]),
            }
            for truth, answer in most_confused(confusion, MOST_MISTAKES_SHOWN)
        ],
    }


def _print_summary(summary: dict[str, Any]) -> None:
    rows = [
        ("Accuracy", "{accuracy:.2%} ({wrong:,} wrong of {images:,})".format_map(summary)),
        ("95% interval", "{:.2%} to {:.2%}".format(*summary["interval"])),
    ]
    if mistakes := summary["mistakes"]:
        phrases = ("{truth} as {answer} ({images:,})".format_map(each) for each in mistakes)
        rows.append(("Most often misread", ", ".join(phrases)))
    print_table(rows)
    print()
    classes, title = summary["classes"], "Class"
    if len(classes) > MOST_CLASSES_SHOWN:
        classes = sorted(classes, key=lambda each: each["sensitivity"])[:MOST_CLASSES_SHOWN]
        title = "Weakest classes"
    print_table(
        [
            (
                each["name"],
                f"{each['images']:,}",
                f"{each['sensitivity']:.2%}",
                "-" if each["specificity"] is None else f"{each['specificity']:.2%}",
            )
            for each in classes
        ],
        header=(title, "Images", "Sensitivity", "Specificity"),
    )
