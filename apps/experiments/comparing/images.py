"""The test images behind a number, each with what the models made of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from apps.datasets.versions import version_open
from apps.experiments.comparing.comparison import Opened
from apps.zoo.scores import scores_open
from ocrsite.ml.arrays import Floats, Integers, Pixels

MOST_BARS = 64
NAMED_OUTPUTS = 3


@dataclass(frozen=True)
class Output:
    name: str
    probability: float
    is_true: bool


@dataclass(frozen=True, eq=False)
class Shown:
    index: int
    pixels: Pixels
    label: str
    answers: list[tuple[Opened, str]]
    outputs: Sequence[Output] = ()

    @property
    def likeliest(self) -> list[Output]:
        return sorted(self.outputs, key=lambda output: -output.probability)[:NAMED_OUTPUTS]


def with_answers(models: Sequence[Opened], places: Integers) -> list[Shown]:
    """The images at these places of a test set that the models share."""
    first = models[0].answers
    images = version_open(models[0].run.experiment.version).images
    return [
        Shown(
            index=int(first.indices[place]),
            pixels=images[first.indices[place]],
            label=first.classes[first.labels[place]],
            answers=[(model, first.classes[model.answers.answers[place]]) for model in models],
        )
        for place in places
    ]


def with_outputs(model: Opened, places: Integers) -> list[Shown]:
    scores = scores_open(model.run.scores.name)
    vectors = scores.probabilities[model.answers.rows[places]]
    return [
        replace(shown, outputs=_outputs(vector, scores.classes, shown.label))
        for shown, vector in zip(with_answers([model], places), vectors, strict=True)
    ]


def _outputs(vector: Floats, classes: Sequence[str], label: str) -> list[Output]:
    """The output vector in the order of the classes; of a very long one, its largest entries."""
    largest = np.sort(np.argsort(-vector)[:MOST_BARS])
    return [Output(classes[i], float(vector[i]), classes[i] == label) for i in largest]
