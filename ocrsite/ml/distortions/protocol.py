"""The five trials of Fedyaev and Makhno's neocognitron paper, pinned down for MNIST.

Each image draws its own severity. Lengths are for 28 px images and follow the size of any other.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Generator, Tensor

from ocrsite.ml.distortions.affine import rescale, rotate
from ocrsite.ml.distortions.base import uniform
from ocrsite.ml.distortions.geometry import translate
from ocrsite.ml.distortions.noise import impulse_noise
from ocrsite.ml.severity import REFERENCE_SIDE_PX

PAPER_CLEAN_ACCURACY = 0.98


@dataclass(frozen=True)
class Trial:
    """`function` takes images, a generator, and an image of another class for each."""

    summary: str
    function: Callable[[Tensor, Generator, Tensor], Tensor]
    paper_accuracy: float | None
    """On ETL-1 digits; None where the paper says only that its network fails."""
    takes_others: bool = False
    """Whether two characters are shown, so that the top two answers must name both."""


def _rotation(images: Tensor, generator: Generator, others: Tensor) -> Tensor:
    return rotate(images, uniform(images, -70, 70, generator))


def _scale(images: Tensor, generator: Generator, others: Tensor) -> Tensor:
    return rescale(images, uniform(images, 0.7, 1.3, generator))


def _shift(images: Tensor, generator: Generator, others: Tensor) -> Tensor:
    down, right = (
        uniform(images, -reach, reach + 1, generator).floor_().clamp_(max=reach)
        for reach in (_whole_px(4, side) for side in images.shape[2:])
    )
    return translate(images, right, down)


def _noise(images: Tensor, generator: Generator, others: Tensor) -> Tensor:
    return impulse_noise(images, 20, generator)


def _overlay(images: Tensor, generator: Generator, others: Tensor) -> Tensor:
    apart = _whole_px(3, images.shape[3])
    return torch.maximum(translate(images, -apart, 0), translate(others, apart, 0))


def _whole_px(reference_px: int, side_px: int) -> int:
    return max(1, round(reference_px * side_px / REFERENCE_SIDE_PX))


TRIALS = {
    "rotation": Trial("Uniform in ±70°.", _rotation, 0.79),
    "scale": Trial("Uniform in 0.7× to 1.3×.", _scale, 0.92),
    "shift": Trial("Whole pixels, up to a seventh of the side on each axis.", _shift, 1.0),
    "noise": Trial("20% of the pixels turn black or white.", _noise, 0.94),
    "overlay": Trial(
        "Two characters overlap; the top two answers must name both.",
        _overlay,
        None,
        takes_others=True,
    ),
}
