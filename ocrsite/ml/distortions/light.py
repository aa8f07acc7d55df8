"""Faint ink and bad lighting."""

import math

from torch import Generator, Tensor

from ocrsite.ml.distortions.base import Severity, draw, per_image, pixel_centres, register
from ocrsite.ml.severity import Axis


@register(
    "contrast",
    "Contrast loss",
    "Every pixel moves this much of the way to the image's mean grey.",
    Axis("%", limits=(0, 100), usual=(0, 96)),
)
def fade(images: Tensor, percent: Severity, generator: Generator | None = None) -> Tensor:
    lost = per_image(percent, images) / 100
    return (images * (1 - lost)).add_(images.mean(dim=(2, 3), keepdim=True) * lost)


@register(
    "light",
    "Uneven light",
    "A shadow deepens across the paper, from none at one side to this much at the other.",
    Axis("%", limits=(0, 100), usual=(0, 96)),
)
def shade(images: Tensor, percent: Severity, generator: Generator | None = None) -> Tensor:
    direction = draw(images, generator) * math.tau
    x, y = pixel_centres(images)
    across, along = x * direction.cos(), y * direction.sin()
    reach = across.amax(dim=3, keepdim=True) + along.amax(dim=2, keepdim=True)
    half = per_image(percent, images) / 200
    gain = half / reach.clamp(min=0.5)
    shadow = (across * gain + half) + along * gain
    # Images are negatives, so darker paper is a brighter background.
    return shadow.addcmul_(shadow, images, value=-1).add_(images).clamp_(0, 1)
