"""Confusion matrices side by side, and the images that one cell counts."""

from typing import Any

import numpy as np
from django.core.paginator import Paginator

from apps.experiments.comparing.comparison import Comparison, Opened
from apps.experiments.comparing.images import with_outputs
from ocrsite.figures.base import Figure
from ocrsite.figures.confusion import confusion_figure
from ocrsite.ml.arrays import Integers
from ocrsite.ml.comparison import class_scores, mistakes, most_confused, order_by_confusion

MOST_CELLS = 600_000
"""In all of a page's matrices together, which keeps the browser quick with hundreds of classes."""
CONFUSED_PAIRS = 6
IMAGES_A_PAGE = 48


def matrices(comparison: Comparison) -> dict[str, Any]:
    classes, order = comparison.classes, class_order(comparison)
    shown = comparison.opened[: max(1, MOST_CELLS // len(classes) ** 2)]
    return {
        "matrices": [
            {
                "entry": each,
                "figure": matrix_figure(comparison, order, each),
                "pairs": [
                    {
                        "true": t,
                        "answer": a,
                        "names": (classes[t], classes[a]),
                        "count": each.confusion[t, a],
                    }
                    for t, a in most_confused(each.confusion, CONFUSED_PAIRS)
                ],
            }
            for each in shown
        ],
        "not_shown": len(comparison.opened) - len(shown),
    }


def class_order(comparison: Comparison) -> Integers:
    """One order for all of a page's matrices, so that a cell is in the same place in each."""
    if not (comparison.options.clustered and comparison.chosen):
        return np.arange(len(comparison.classes))
    return order_by_confusion(np.sum([each.confusion for each in comparison.opened], axis=0))


def matrix_figure(
    comparison: Comparison, order: Integers, model: Opened, minus: Opened | None = None
) -> Figure:
    options = comparison.options
    counts = model.confusion - minus.confusion if minus else model.confusion
    cells: Any = mistakes(counts) if options.mistakes else counts
    if options.shares:
        cells = cells / model.confusion.sum(axis=1, keepdims=True).clip(1)
    names = [comparison.classes[index] for index in order]
    return confusion_figure(
        cells[np.ix_(order, order)], names, shares=options.shares, signed=bool(minus)
    )


def cell(comparison: Comparison) -> dict[str, Any] | None:
    """The images of the cell that the address names, surest first.

    Without an answer it is the whole row, without a true class the whole column, and with neither
    every mistake.
    """
    options, classes = comparison.options, comparison.classes
    model = comparison.find(options.run)
    if not model or max(options.true or 0, options.answer or 0) >= len(classes):
        return None
    answers = model.answers
    sides = [(answers.labels, options.true), (answers.answers, options.answer)]
    wanted = [values == value for values, value in sides if value is not None] or [~answers.right]
    places = np.flatnonzero(np.all(wanted, axis=0))
    places = places[np.lexsort((-answers.confidence[places], answers.right[places]))]
    page = Paginator(places.tolist(), IMAGES_A_PAGE).get_page(options.page)
    return {
        "entry": model,
        "true": None if options.true is None else classes[options.true],
        "answer": None if options.answer is None else classes[options.answer],
        "indices": answers.indices[places],
        "against_rest": class_scores(model.confusion)[options.true]
        if options.true is not None and options.answer is None
        else None,
        "page": page,
        "images": with_outputs(model, np.array(page.object_list, np.int64)),
    }
