"""Scoring a model on images that it has never seen."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ocrsite.ml.arrays import Floats, Integers, Mask
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.errors import InputError

if TYPE_CHECKING:
    from ocrsite.ml.model import TrainedModel


@dataclass(frozen=True, eq=False)
class FairTest:
    """The dataset's images that can test some models, and how many could not."""

    indices: Integers
    seen_in_training: int
    of_unknown_class: int


@dataclass(frozen=True, eq=False)
class Scores:
    """A model's answers. `indices` point into the dataset, `labels` into the model's `classes`."""

    classes: tuple[str, ...]
    indices: Integers
    labels: Integers
    probabilities: Floats

    @property
    def answers(self) -> Integers:
        return self.probabilities.argmax(axis=1)

    @property
    def right(self) -> Mask:
        return self.answers == self.labels

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def confusion(self) -> Integers:
        return confusion_matrix(self.labels, self.answers, len(self.classes))


@dataclass(frozen=True, eq=False)
class Evaluation:
    test: FairTest
    scores: Scores
    images_per_s: float


def evaluate(model: "TrainedModel", dataset: Dataset, candidates: Integers) -> Evaluation:
    """Score `model` on those of the `candidates` that are a fair test of it."""
    test = fair_test([model], dataset, candidates)
    started = time.perf_counter()
    probabilities = model.probabilities(dataset.images[test.indices])
    images_per_s = len(test.indices) / (time.perf_counter() - started)
    labels = match_classes(dataset.classes, model.classes)[dataset.labels[test.indices]]
    return Evaluation(
        test, Scores(model.classes, test.indices, labels, probabilities), images_per_s
    )


def fair_test(models: Sequence["TrainedModel"], dataset: Dataset, candidates: Integers) -> FairTest:
    """Leave out the images that any model was trained on, or whose class any does not know."""
    part = dataset.take(candidates)
    if not len(part):
        raise InputError("There are no test images to score.")
    known = np.all([match_classes(part.classes, m.classes)[part.labels] >= 0 for m in models], 0)
    if not known.any():
        raise InputError(
            f"The data's classes ({_first_few(part.classes)}) are not the model's "
            f"({_first_few(models[0].classes)}). Classes are matched by their exact names."
        )
    seen = known & np.isin(part.hashes, np.concatenate([model.seen for model in models]))
    if not (known & ~seen).any():
        raise InputError("Every one of these images was used in training, so none can test it.")
    return FairTest(candidates[known & ~seen], int(seen.sum()), int((~known).sum()))


def match_classes(names: Sequence[str], among: Sequence[str]) -> Integers:
    """Each name's position in `among`, or -1."""
    position = {name: index for index, name in enumerate(among)}
    return np.array([position.get(name, -1) for name in names], np.int64)


def confusion_matrix(labels: Integers, answers: Integers, classes: int) -> Integers:
    """Counts (C, C) by true class, then answer."""
    return np.bincount(labels * classes + answers, minlength=classes**2).reshape(classes, classes)


def _first_few(classes: Sequence[str]) -> str:
    return ", ".join(classes[:5]) + (", …" if len(classes) > 5 else "")
