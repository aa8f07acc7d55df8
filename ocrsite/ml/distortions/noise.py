"""Distortions that strike each pixel on its own."""

import torch
from torch import Generator, Tensor

from ocrsite.ml.distortions.base import Severity, draw, per_image, register
from ocrsite.ml.severity import Axis


@register(
    "noise",
    "Impulse noise",
    "This share of the pixels is replaced by black or white, at even odds.",
    Axis("%", limits=(0, 100), usual=(0, 60)),
)
def impulse_noise(images: Tensor, percent: Severity, generator: Generator | None = None) -> Tensor:
    # One draw decides both: the lowest numbers turn black and the highest white.
    luck, tail = draw(images, generator, images.shape[1:]), per_image(percent, images) / 200
    ceiling, floor = (luck + (1 - tail)).floor_().clamp_(max=1), luck.add_(tail).floor_()
    return torch.minimum(images, ceiling, out=ceiling).clamp_(min=floor)


@register(
    "gaussian-noise",
    "Gaussian noise",
    "Grain with this standard deviation, where black to white is 255 levels.",
    Axis("levels", limits=(0, 255), usual=(0, 180)),
)
def gaussian_noise(
    images: Tensor, sigma_levels: Severity, generator: Generator | None = None
) -> Tensor:
    grain = draw(images, generator, images.shape[1:], torch.randn)
    return grain.mul_(per_image(sigma_levels, images) / 255).add_(images).clamp_(0, 1)
