"""A comparison's tables, each as a header and rows for a CSV file."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from operator import attrgetter

import numpy as np

from apps.experiments.comparing.comparison import Comparison
from apps.experiments.comparing.differences import verdicts
from apps.experiments.models import Run
from ocrsite.ml.comparison import class_scores
from ocrsite.ml.setting_text import setting_text

Table = tuple[Sequence[str], Iterable[Sequence[object]]]

RUN_FIELDS = (
    *("name", "recipe", "seed", "training_images", "tested", "validation_accuracy"),
    *("train_seconds", "size_bytes", "images_per_s", "accuracy"),
)
CLASS_FIELDS = (
    *("images", "sensitivity", "specificity", "precision", "f1"),
    *("true_positives", "false_negatives", "false_positives", "true_negatives"),
)


def runs(comparison: Comparison) -> Table:
    settings = sorted({name for entry in comparison.entries for name in entry.run.settings})

    def row(run: Run) -> list[object]:
        interval = run.accuracy_interval if run.tested else (None, None)
        values = [setting_text(run.config[name]) if name in run.config else "" for name in settings]
        test = [str(run.experiment.version), run.test_key]
        return [*attrgetter(*RUN_FIELDS)(run), *interval, run.job.status, *test, *values]

    more = ["accuracy_low", "accuracy_high", "status", "dataset", "test_set"]
    return [*RUN_FIELDS, *more, *settings], (row(entry.run) for entry in comparison.entries)


def classes(comparison: Comparison) -> Table:
    return ["run", "class", *CLASS_FIELDS], (
        [each.run.name, name, *attrgetter(*CLASS_FIELDS)(scores)]
        for each in comparison.opened
        for name, scores in zip(comparison.classes, class_scores(each.confusion), strict=True)
    )


def confusion(comparison: Comparison) -> Table:
    names = comparison.classes
    return ["run", "true_class", "answer", "images"], (
        [each.run.name, names[true], names[answer], each.confusion[true, answer]]
        for each in comparison.opened
        for true, answer in np.argwhere(each.confusion)
    )


def pairs(comparison: Comparison) -> Table:
    of_pair = verdicts(comparison.paired)
    tests = (of_pair[pair] for pair in combinations(comparison.paired, 2))
    fields = attrgetter(
        *("first.run.name", "second.run.name", "test.only_first", "test.only_second"),
        *("test.p_value", "p_value"),
    )
    header = ["a", "b", "only_a_right", "only_b_right", "p_value", "corrected_p_value"]
    return header, map(fields, tests)


TABLES: dict[str, Callable[[Comparison], Table]] = {
    table.__name__: table for table in (runs, classes, confusion, pairs)
}
