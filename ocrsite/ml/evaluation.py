"""Scoring a model on images that it has never seen."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ocrsite.ml.arrays import Floats, Integers, Mask
from ocrsite.ml.dataset import Dataset, image_hashes
from ocrsite.ml.errors import InputError

if TYPE_CHECKING:
    from ocrsite.ml.model import TrainedModel

IMAGES_BETWEEN_REPORTS = 4096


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


def evaluate(
    model: TrainedModel,
    dataset: Dataset,
    candidates: Integers,
    report: Callable[[float], None] = lambda fraction: None,
) -> Evaluation:
    """Score `model` on those of the `candidates` that are a fair test of it."""
    test = fair_test([model], dataset, candidates)
    started = time.perf_counter()
    probabilities = np.empty((len(test.indices), len(model.classes)), np.float32)
    for start in range(0, len(test.indices), IMAGES_BETWEEN_REPORTS):
        report(start / len(test.indices))
        some = slice(start, start + IMAGES_BETWEEN_REPORTS)
        probabilities[some] = model.probabilities(dataset.images[test.indices[some]])
    images_per_s = len(test.indices) / (time.perf_counter() - started)
    labels = match_classes(dataset.classes, model.classes)[dataset.labels[test.indices]]
    return Evaluation(
        test, Scores(model.classes, test.indices, labels, probabilities), images_per_s
    )


def fair_test(models: Sequence[TrainedModel], dataset: Dataset, candidates: Integers) -> FairTest:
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
    seen = known & np.any([_seen_by(model, part) for model in models], axis=0)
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


def _seen_by(model: TrainedModel, dataset: Dataset) -> Mask:
    """The images that the model learned from, as they are or imported at the model's own size."""
    # Imported here so that pages that only read scores do not load the readers and OpenCV.
    from ocrsite.ml.readers.fitting import resized

    seen = np.isin(dataset.hashes, model.seen)
    height, width = model.form.height, model.form.width
    if dataset.images.shape[1:] != (height, width):
        seen |= np.isin(image_hashes(resized(dataset.images, height, width)), model.seen)
    return seen


def _first_few(classes: Sequence[str]) -> str:
    return ", ".join(classes[:5]) + (", …" if len(classes) > 5 else "")
