"""The perceptron's settings, what they default to, and which nets each optimiser can handle."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.errors import InputError
from ocrsite.ml.families.vector import VectorConfig


@dataclass(frozen=True)
class Method:
    """An optimiser: the most weights that it can handle, and the passes that it usually needs."""

    title: str
    most_weights: int
    epochs: int | None = None


METHODS = {
    "adamw": Method("AdamW", 50_000_000),
    "sgd": Method("SGD", 50_000_000),
    "steepest-descent": Method("Steepest descent", 5_000_000, 300),
    "conjugate-gradient": Method("Conjugate gradient", 5_000_000, 100),
    "l-bfgs": Method("L-BFGS", 5_000_000, 100),
    "bfgs": Method("BFGS", 6000, 150),
    "levenberg-marquardt": Method("Levenberg–Marquardt", 3000, 30),
    "genetic": Method("The genetic algorithm", 1000, 500),
}
LEAST_USEFUL_WIDTH = 8
LEAST_STEPS = 250
LEAST_EPOCHS = 3
MOST_STEPS = 20_000
DECAY_STEPS = 125
"""AdamW's decay times its steps, so that a long run forgets no more than a short one."""


class MlpConfig(VectorConfig, frozen=True):
    hidden: tuple[Annotated[int, Field(ge=1, le=8192)], ...] | None = Field(
        default=None,
        max_length=8,
        title="Hidden layers",
        description="The units in each. By default one layer, as wide as suits the optimiser.",
    )
    units: Literal["relu", "logistic", "tanh", "scaled-tanh"] = Field(
        default="relu", title="Hidden units", description="Scaled tanh is 1.7159·tanh(2x/3)."
    )
    output: Literal["softmax", "logistic", "tanh", "linear"] = Field(
        default="softmax", title="Output units", description="One for each class."
    )
    coding: Literal["0/1", "-1/1"] | None = Field(
        default=None,
        title="Class coding",
        description="The targets for the other classes and for the right one. "
        "By default -1/1 for tanh outputs, else 0/1.",
    )
    loss: Literal["cross-entropy", "squared-error"] | None = Field(
        default=None,
        title="Loss",
        description="By default cross-entropy for softmax outputs, else half the squared error.",
    )
    l2: float | None = Field(
        default=None,
        ge=0,
        le=10,
        title="L2 penalty",
        description="On weights, not on biases. For AdamW it is the rate at which they decay.",
    )
    optimiser: Literal[
        "adamw",
        "sgd",
        "steepest-descent",
        "conjugate-gradient",
        "l-bfgs",
        "bfgs",
        "levenberg-marquardt",
        "genetic",
    ] = Field(default="adamw", title="Optimiser", description="The last three suit small nets.")
    epochs: float | None = Field(
        default=None,
        gt=0,
        le=100_000,
        title="Epochs",
        description="Passes over the data; iterations or generations of a full-batch optimiser.",
    )
    batch: int | None = Field(
        default=None, ge=1, le=65_536, title="Batch size", description="For AdamW and SGD."
    )
    learning_rate: float | None = Field(
        default=None, gt=0, le=1000, title="Learning rate", description="For AdamW and SGD."
    )
    momentum: float = Field(
        default=0.9, ge=0, lt=1, title="Momentum", description="For AdamW and SGD."
    )
    schedule: Literal["one-cycle", "constant"] = Field(
        default="one-cycle", title="Rate schedule", description="For AdamW and SGD."
    )
    initial_gain: float = Field(
        default=0.5,
        gt=0,
        le=10,
        title="Initial weights",
        description="They are uniform in ± this times √(6 / (inputs + outputs)).",
    )
    mixed_precision: bool = Field(
        default=True,
        title="Mixed precision",
        description="AdamW and SGD multiply in bfloat16 where the processor does so natively.",
    )

    @model_validator(mode="after")
    def _outputs_suit_the_loss(self) -> Self:
        if self.coding == "-1/1" and self.output in ("softmax", "logistic"):
            raise ValueError(f"{self.output} outputs never reach -1. Choose tanh or linear ones.")
        if self.loss == "cross-entropy":
            if self.output == "linear" or (self.output, self.coding) == ("tanh", "0/1"):
                raise ValueError("cross-entropy needs softmax, logistic, or tanh coded -1/1.")
            if self.optimiser == "levenberg-marquardt":
                raise ValueError("Levenberg–Marquardt minimises squared error only.")
        return self

    def resolve(self, size: DataSize) -> Self:
        method, inputs = METHODS[self.optimiser], self.input_count(size)
        widest = _widest(inputs, size.classes, method.most_weights)
        usual = min(max(256, 2 * size.classes), 1024) if method.epochs is None else 64
        entropic = self.output == "softmax" and self.optimiser != "levenberg-marquardt"
        batch = self.batch or min(max(size.images // 32, 32), 256)
        epochs = LEAST_EPOCHS * math.sqrt(max(1, size.classes / 10))
        steps = min(max(epochs * size.images / batch, LEAST_STEPS), MOST_STEPS)
        config = (
            super()
            .resolve(size)
            .filled(
                hidden=(max(min(usual, widest), LEAST_USEFUL_WIDTH),),
                coding="-1/1" if self.output == "tanh" else "0/1",
                loss="cross-entropy" if entropic else "squared-error",
                batch=batch,
                epochs=method.epochs or round(steps * min(batch, size.images) / size.images, 1),
                learning_rate=0.1 if self.optimiser == "sgd" else 0.01,
                l2=round(DECAY_STEPS / steps, 3) if self.optimiser == "adamw" else 1e-4,
            )
        )
        if (weights := _weight_count(config.widths(size))) > method.most_weights:
            raise InputError(
                f"{method.title} handles at most {method.most_weights:,} weights, and this net has "
                f"{weights:,}. {_what_would_fit(inputs, size.classes, method.most_weights)}"
            )
        return config

    def widths(self, size: DataSize) -> list[int]:
        """The inputs, then the units in each layer."""
        return [self.input_count(size), *(self.hidden or ()), size.classes]


def _weight_count(widths: list[int]) -> int:
    return sum((before + 1) * after for before, after in pairwise(widths))


def _widest(inputs: int, classes: int, most_weights: int) -> int:
    """The most units that a single hidden layer can have."""
    return bisect_right(
        range(1, 8193), most_weights, key=lambda width: _weight_count([inputs, width, classes])
    )


def _what_would_fit(inputs: int, classes: int, most_weights: int) -> str:
    fewer = min(inputs, 24)
    if (width := _widest(inputs, classes, most_weights)) >= LEAST_USEFUL_WIDTH:
        return f"One hidden layer of up to {width} units would fit."
    if (width := _widest(fewer, classes, most_weights)) >= LEAST_USEFUL_WIDTH:
        return f"One hidden layer of up to {width} units on {fewer} principal components would fit."
    return f"No useful net for {classes} classes is so small. Choose L-BFGS or AdamW."
