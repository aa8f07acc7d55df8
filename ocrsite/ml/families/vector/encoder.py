"""The choice of inputs, and the module that computes them."""

from collections.abc import Sequence
from typing import Literal

import torch
import torch.nn.functional as F
from pydantic import Field
from torch import Tensor, nn

from ocrsite.ml.batches import in_batches
from ocrsite.ml.dataset import DataSize
from ocrsite.ml.exhibits import Layer, Pictures
from ocrsite.ml.families.base import Config
from ocrsite.ml.inputs import shape
from ocrsite.ml.inputs.components import principal_axes, sample_of

TOTAL_VARIANCE = 50.0
"""Computed inputs are scaled to vary as much as MNIST's pixels, so the same rates suit them all."""
MOST_STANDARDISED_VALUES = 2**26
"""Standardising takes a large sample, since some pixels are inked in only a few images."""


class InputsConfig(Config, frozen=True):
    inputs: Literal["shape", "shape-components", "pixels", "components"] = Field(
        default="shape",
        title="Inputs",
        description="Shape features or pixels, or the principal components of either.",
    )
    components: int = Field(
        default=64, ge=1, le=512, title="Components", description="How many are kept, at most."
    )
    side_px: int = Field(
        default=32,
        ge=4,
        le=128,
        title="Longest side",
        description="Larger images are shrunk to this before their pixels are taken.",
    )
    standardise: bool = Field(
        default=False,
        title="Standardise",
        description="Give each pixel or feature a mean of 0 and a variance of 1.",
    )

    @property
    def uses_plain_pixels(self) -> bool:
        return self.inputs == "pixels" and not self.standardise

    @property
    def uses_shape(self) -> bool:
        return self.inputs.startswith("shape")

    @property
    def uses_components(self) -> bool:
        return self.inputs.endswith("components")

    def shrunk(self, size: DataSize) -> tuple[int, int]:
        """The height and width at which pixels are taken."""
        scale = min(1, self.side_px / max(size.height, size.width))
        return max(1, round(size.height * scale)), max(1, round(size.width * scale))

    def measures(self, size: DataSize) -> int:
        """How many pixels or shape features there are."""
        height, width = self.shrunk(size)
        return len(shape.NAMES) if self.uses_shape else height * width

    def input_count(self, size: DataSize) -> int:
        measures = self.measures(size)
        return min(self.components, measures) if self.uses_components else measures


class Shrink(nn.Module):
    """Averages (N, 1, H, W) images down to a smaller size."""

    down: Tensor
    across: Tensor

    def __init__(self, before: tuple[int, int], after: tuple[int, int]) -> None:
        super().__init__()
        self.changes_size = before != after
        for name, old, new in zip(("down", "across"), before, after, strict=True):
            self.register_buffer(name, F.adaptive_avg_pool1d(torch.eye(old), new), persistent=False)

    def forward(self, images: Tensor) -> Tensor:
        return self.down.T @ (images @ self.across) if self.changes_size else images

    def stored(self, images: Tensor) -> Tensor:
        """The same from uint8 to uint8."""
        if not self.changes_size:
            return images
        return in_batches(lambda batch: self(batch).mul_(255).round_().byte(), images)


class Encoder(nn.Module):
    """(N, 1, H, W) float32 images to their inputs (N, D)."""

    mean: Tensor
    projection: Tensor
    """What centred measures are multiplied by: one factor each, or the scaled principal axes."""

    def __init__(self, config: InputsConfig, size: DataSize) -> None:
        super().__init__()
        self.config = config
        self.size = size
        self.count = config.input_count(size)
        self.shrink = Shrink((size.height, size.width), config.shrunk(size))
        self.features = shape.ShapeFeatures(size.height, size.width)
        measures = config.measures(size)
        axes = (self.count,) if config.uses_components else ()
        self.register_buffer("mean", torch.zeros(measures))
        self.register_buffer("projection", torch.ones(*axes, measures))

    def fit(self, images: Tensor) -> None:
        """Find the mean, the scale and the principal axes from a sample of uint8 images."""
        if self.config.uses_plain_pixels:
            return
        if self.config.standardise:
            sample = sample_of(images, MOST_STANDARDISED_VALUES // len(self.mean))
            measures = in_batches(self._measure, sample)
            deviations = measures.std(dim=0, correction=0)
            factors = torch.where(deviations > 1e-6, 1 / deviations, 0)
        else:
            measures = in_batches(self._measure, sample_of(images))
            factors = measures.new_tensor(shape.EMPHASIS if self.config.uses_shape else 1)
            variance = (measures.var(dim=0, correction=0) * factors**2).sum()
            factors = factors * (TOTAL_VARIANCE / variance.clamp(min=1e-6)).sqrt()
        if self.config.uses_components:
            factors = factors * principal_axes(measures * factors, self.count)[1]
        self.mean, self.projection = measures.mean(dim=0), factors

    def forward(self, images: Tensor) -> Tensor:
        measures = self._measure(images)
        if self.config.uses_plain_pixels:
            return measures
        if self.config.uses_components:
            return F.linear(measures - self.mean, self.projection)
        return (measures - self.mean) * self.projection

    def stored(self, images: Tensor) -> Tensor:
        """The inputs of uint8 images, to be kept: pixels stay uint8, at a quarter of the memory."""
        if self.config.uses_plain_pixels:
            return self.shrink.stored(images).flatten(1)
        return in_batches(self, images)

    def pictures(self, title: str, weights: Tensor, captions: Sequence[str] = ()) -> Pictures:
        """Rows of weights on the inputs, each drawn as the image that it responds to."""
        weights = weights.detach()
        on_measures = (
            weights @ self.projection if self.config.uses_components else weights * self.projection
        )
        if self.config.uses_shape:
            images = shape.preferred_images(on_measures.cpu())
            title += ", drawn as the edges that they favour"
        else:
            images = on_measures.unflatten(1, self.config.shrunk(self.size)).cpu()
        return Pictures(title, images.numpy(), captions, signed=True)

    def map(self, title: str, amounts: Tensor) -> Pictures:
        """An amount (D,) for each pixel or shape feature, drawn where that lies in the image."""
        if self.config.uses_shape:
            image = shape.by_zone(amounts)
        else:
            image = amounts.view(self.config.shrunk(self.size))
        return Pictures(title, image[None].cpu().numpy())

    def layers(self) -> list[Layer]:
        layers = [Layer("Image", (1, self.size.height, self.size.width))]
        measures = (self.config.measures(self.size),)
        if self.config.uses_shape:
            layers.append(Layer("Shape features", measures, "area, histograms, Fourier"))
        else:
            layers.append(Layer("Pixels", measures, "{}×{}".format(*self.config.shrunk(self.size))))
        if self.config.uses_components:
            layers.append(Layer("Principal components", (self.count,)))
        return layers

    def _measure(self, images: Tensor) -> Tensor:
        return self.features(images) if self.config.uses_shape else self.shrink(images).flatten(1)
