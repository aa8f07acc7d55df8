"""Distortions that move the character and leave its ink as it is."""

import math

from torch import Generator, Tensor

from ocrsite.ml.distortions.base import Severity, draw, per_image, register
from ocrsite.ml.distortions.geometry import translate, warp
from ocrsite.ml.severity import Axis


@register(
    "rotation",
    "Rotation",
    "Turned about the centre; positive is anticlockwise.",
    Axis("°", limits=(-180, 180), usual=(-180, 180)),
)
def rotate(images: Tensor, angle_deg: Severity, generator: Generator | None = None) -> Tensor:
    return warp(images, angle_deg=angle_deg)


@register(
    "scale",
    "Scale",
    "Shrunk or enlarged about the centre.",
    Axis("×", limits=(0.2, 4), usual=(0.4, 1.6), step=0.01, neutral=1),
)
def rescale(images: Tensor, factor: Severity, generator: Generator | None = None) -> Tensor:
    return warp(images, scale=factor)


@register(
    "shift",
    "Shift",
    "Moved this far in a random direction, to the nearest whole pixel.",
    Axis("px", limits=(0, 28), usual=(0, 12)),
)
def shift(images: Tensor, distance_px: Severity, generator: Generator | None = None) -> Tensor:
    distance, direction = per_image(distance_px, images), draw(images, generator) * math.tau
    return translate(images, distance * direction.cos(), distance * direction.sin())


@register(
    "shear",
    "Shear",
    "Slanted like italics; positive leans to the right.",
    Axis("°", limits=(-80, 80), usual=(-60, 60)),
)
def shear(images: Tensor, angle_deg: Severity, generator: Generator | None = None) -> Tensor:
    return warp(images, shear_deg=angle_deg)
