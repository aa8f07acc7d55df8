"""A convolutional network's settings, and how those left open follow from the data."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.descent import OptimiserName, Schedule
from ocrsite.ml.errors import InputError
from ocrsite.ml.families.base import Config, settled
from ocrsite.ml.families.cnn.layout import Convolution, lay_out

Maps = Annotated[int, Field(ge=1, le=1024)]
Pixels = Annotated[int, Field(ge=1, le=32)]

ARCHITECTURE = ("form", "maps", "widen", "kernels", "strides", "pools", "hidden", "members")
MOST_WEIGHTS = 50_000_000
MOST_VALUES_A_STEP = 250_000_000
RATES = {"muon": 0.08, "adamw": 0.01, "sgd": 0.1}
IMAGES_PER_EFFORT = 20_000
"""How many images one unit of effort shows of a dataset of MNIST's size."""


class CnnConfig(Config, frozen=True):
    form: Literal["modern", "thesis"] = Field(
        default="modern",
        title="Form",
        description="Modern: batch norm, ReLU, max pooling and cross-entropy. "
        "Thesis: logistic units, mean pooling and squared error.",
    )
    maps: tuple[Maps, ...] = Field(
        default=(32, 48, 96),
        min_length=1,
        max_length=12,
        title="Feature maps",
        description="How many each convolution makes, from the first to the last.",
    )
    widen: float | None = Field(
        default=None,
        ge=0.25,
        le=8,
        title="Widen by",
        description="Multiplies the feature maps. More classes get more.",
    )
    detail_px: int = Field(
        default=14,
        ge=4,
        le=128,
        title="Detail",
        description="The first convolution's stride brings the image to about this many pixels.",
    )
    kernels: tuple[Pixels, ...] | None = Field(
        default=None, title="Kernel sizes", description="One for each convolution."
    )
    strides: tuple[Pixels, ...] | None = Field(
        default=None,
        title="Strides",
        description="One for each convolution.",
    )
    pools: tuple[Pixels, ...] | None = Field(
        default=None, title="Pool sizes", description="One after each convolution; 1 is no pooling."
    )
    hidden: int | None = Field(
        default=None,
        ge=0,
        le=4096,
        title="Hidden units",
        description="A dense layer before the output; 0 leaves it out.",
    )
    members: int = Field(
        default=1,
        ge=1,
        le=35,
        title="Committee size",
        description="Networks that train one after another, and whose scores are averaged.",
    )
    effort: float = Field(
        default=4,
        gt=0,
        le=10_000,
        title="Effort",
        description="How long to train, unless the epochs are given. The time is proportional.",
    )
    epochs: float | None = Field(
        default=None,
        gt=0,
        le=1_000_000,
        title="Epochs",
        description="Passes over the training images. Fewer images get more passes.",
    )
    batch: int | None = Field(
        default=None, ge=2, le=4096, title="Batch size", description="Images in each step."
    )
    optimiser: OptimiserName = Field(
        default="muon",
        title="Optimiser",
        description="Muon orthogonalises each layer's update, and needs the fewest images.",
    )
    learning_rate: float | None = Field(
        default=None,
        gt=0,
        le=1000,
        title="Learning rate",
        description="The highest rate of the schedule. Each optimiser has its own default.",
    )
    schedule: Schedule = Field(
        default="one-cycle",
        title="Schedule",
        description="One cycle raises the learning rate briefly, then lowers it to zero.",
    )
    momentum: float = Field(
        default=0.85,
        ge=0,
        lt=1,
        title="Momentum",
        description="The share of the last update that carries on into the next.",
    )
    l2: float = Field(
        default=0.01, ge=0, le=1, title="Weight decay", description="Pulls the weights to zero."
    )
    variation: float | None = Field(
        default=None,
        ge=0,
        le=3,
        title="Variation",
        description="How far each training image is turned, scaled, slanted, moved and bent; "
        "1 is about as much as handwriting varies. More epochs get more.",
    )
    robust: bool = Field(
        default=False,
        title="Train under distortion",
        description="Adds strong rotation, scaling, shifts and noise.",
    )

    @model_validator(mode="after")
    def _has_one_value_a_layer(self) -> Self:
        for name in ("kernels", "strides", "pools"):
            if (values := getattr(self, name)) is not None and len(values) != len(self.maps):
                raise ValueError(
                    f"{name} needs one value for each of the {len(self.maps)} convolutions, "
                    f"and has {len(values)}."
                )
        return self

    def starting_from(self, source: Config) -> Self:
        if not isinstance(source, CnnConfig):
            raise InputError("A convolutional network can start only from another one.")
        return self.model_copy(update={name: getattr(source, name) for name in ARCHITECTURE})

    def resolve(self, size: DataSize) -> Self:
        epochs = self.epochs or self._epochs_for(size)
        resolved = self.filled(
            **self._architecture_for(size),
            epochs=epochs,
            batch=128,
            learning_rate=RATES[self.optimiser],
            variation=round(min(0.4 * math.log2(1 + epochs), 1.5), 2) if epochs > 1 else 0.0,
        )
        resolved._check_fits(size)
        return resolved

    def convolutions(self, size: DataSize) -> list[Convolution]:
        """The layers of a resolved config."""
        maps = [max(1, round(count * settled(self.widen))) for count in self.maps]
        layers = zip(
            maps, settled(self.kernels), settled(self.strides), settled(self.pools), strict=True
        )
        return lay_out(layers, size.height, size.width, may_pad=self.form == "modern")

    def _architecture_for(self, size: DataSize) -> dict[str, object]:
        side_px, later = math.sqrt(size.pixels), len(self.maps) - 1
        many_classes = size.classes > 100
        # Telling hundreds of characters apart takes finer strokes, as well as more features.
        stride = max(1, round(side_px / self.detail_px / (1.5 if many_classes else 1)))
        first_kernel = 3 if side_px < 12 else max(5, 2 * stride + 2)
        return {
            "widen": 1.5 if many_classes else 1.0,
            "kernels": (min(first_kernel, 32), *[3] * later),
            "strides": (min(stride, 15), *[1] * later),
            "pools": (*[1 + number % 2 for number in range(later)], 1),
            "hidden": 128 if size.classes <= 40 else 256,
        }

    def _epochs_for(self, size: DataSize) -> float:
        """The images shown grow as the fourth root of the problem, but do not leave most unseen."""
        problem = size.images * size.classes / (60_000 * 10)
        shown = self.effort * IMAGES_PER_EFFORT * problem ** (1 / 4)
        return float(f"{max(shown / size.images, min(self.effort / 4, 1)):.3g}")

    def _check_fits(self, size: DataSize) -> None:
        layers = self.convolutions(size)
        features = math.prod(layers[-1].output)
        dense = (features + size.classes) * self.hidden if self.hidden else features * size.classes
        weights = self.members * (dense + sum(layer.weights for layer in layers))
        if weights > MOST_WEIGHTS:
            raise InputError(
                f"This would have {weights:,} weights, and the limit is {MOST_WEIGHTS:,}. "
                "Use fewer maps, hidden units or members, or more pooling."
            )
        largest_batch = MOST_VALUES_A_STEP // sum(layer.values for layer in layers)
        if min(self.batch or 0, size.images) > largest_batch:
            raise InputError(
                f"The feature maps of {self.batch} images would take too much memory. "
                f"A batch of {largest_batch} would fit, and so would fewer maps or a longer stride."
            )
