"""Where models go right and wrong on a test set, and where they differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import xxhash

from ocrsite.ml.arrays import Floats, Integers, Mask
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.evaluation import Scores, confusion_matrix, match_classes

CALIBRATION_BINS = 10


@dataclass(frozen=True, eq=False)
class Answers:
    """A model's answer to each test image, in a dataset's own classes.

    The images are in an order that depends only on their pixels and labels, so any two with the
    same `test_key` pair up, even across versions. `rows` leads back into the `Scores`.
    """

    ARRAYS: ClassVar = ("rows", "indices", "labels", "answers", "confidence")

    classes: tuple[str, ...]
    rows: Integers
    indices: Integers
    labels: Integers
    answers: Integers
    confidence: Floats

    @classmethod
    def of(cls, scores: Scores, dataset: Dataset) -> Self:
        rows = np.argsort(_identities(dataset, scores.indices), kind="stable")
        indices = scores.indices[rows]
        answers = match_classes(scores.classes, dataset.classes)[scores.answers[rows]]
        confidence = scores.probabilities.max(axis=1)[rows]
        return cls(dataset.classes, rows, indices, dataset.labels[indices], answers, confidence)

    def __len__(self) -> int:
        return len(self.labels)

    def test_key(self, dataset: Dataset) -> str:
        return xxhash.xxh3_128_hexdigest(_identities(dataset, self.indices).tobytes())

    def among(self, classes: tuple[str, ...]) -> Self:
        """The same answers, numbered by a list of classes that has all of these."""
        if classes == self.classes:
            return self
        moved = match_classes(self.classes, classes)
        return replace(
            self, classes=classes, labels=moved[self.labels], answers=moved[self.answers]
        )

    @cached_property
    def right(self) -> Mask:
        return self.answers == self.labels

    @property
    def confusion(self) -> Integers:
        return confusion_matrix(self.labels, self.answers, len(self.classes))


@dataclass(frozen=True)
class ClassScores:
    """One class against the rest. A ratio with nothing below the line is `None`, not zero."""

    true_positives: int
    false_negatives: int
    false_positives: int
    true_negatives: int

    @property
    def images(self) -> int:
        return self.true_positives + self.false_negatives

    @property
    def sensitivity(self) -> float | None:
        return _share(self.true_positives, self.false_negatives)

    @property
    def specificity(self) -> float | None:
        return _share(self.true_negatives, self.false_positives)

    @property
    def precision(self) -> float | None:
        return _share(self.true_positives, self.false_positives) if self.images else None

    @property
    def f1(self) -> float | None:
        wrong = self.false_negatives + self.false_positives
        return _share(2 * self.true_positives, wrong) if self.images else None


def class_scores(confusion: Integers) -> list[ClassScores]:
    hits, truly, answered = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    columns = [hits, truly - hits, answered - hits, confusion.sum() - truly - answered + hits]
    return [ClassScores(*row) for row in np.column_stack(columns).tolist()]


def mistakes(confusion: Integers) -> Integers:
    return confusion - np.diag(confusion.diagonal())


def most_confused(confusion: Integers, count: int) -> list[tuple[int, int]]:
    """The fullest cells off the diagonal, as (true class, answer)."""
    wrong = mistakes(confusion)
    cells = np.argwhere(wrong)
    fullest = np.argsort(-wrong[wrong > 0], kind="stable")[:count]
    return [(truth, answer) for truth, answer in cells[fullest].tolist()]


def order_by_confusion(confusion: Integers) -> Integers:
    """The classes in an order that puts those taken for each other side by side, worst first."""
    both_ways = mistakes(confusion + confusion.T)
    # The totals only break ties, and so start each new cluster at its most confused class.
    totals = both_ways.sum(axis=1) / (both_ways.sum() + 1)
    pull = np.zeros(len(confusion))
    order: list[int] = []
    for _ in confusion:
        order.append(int(np.argmax(pull + totals)))
        pull = pull / 2 + both_ways[order[-1]]
        totals[order[-1]] = -np.inf
    return np.array(order)


def wrong_in_all(models: Sequence[Answers]) -> Integers:
    return np.flatnonzero(~np.any([answers.right for answers in models], axis=0))


def calibration_curve(answers: Answers) -> tuple[list[float], list[float], list[int]]:
    """For each tenth of the confidence scale that has images: mean confidence, accuracy, count."""
    bins = np.minimum(answers.confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.int64)
    counts = np.bincount(bins)
    confidence, accuracy = (
        (np.bincount(bins, values)[counts > 0] / counts[counts > 0]).tolist()
        for values in (answers.confidence, answers.right)
    )
    return confidence, accuracy, counts[counts > 0].tolist()


def _identities(dataset: Dataset, indices: Integers) -> np.ndarray:
    """A number for each image that changes with its pixels or the name of its class."""
    names = np.array(
        [xxhash.xxh3_64_intdigest(name.encode()) for name in dataset.classes], np.uint64
    )
    return dataset.hashes[indices] ^ names[dataset.labels[indices]]


def _share(part: int, rest: int) -> float | None:
    return part / (part + rest) if part + rest else None
