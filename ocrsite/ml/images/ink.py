"""Telling ink from paper, under any light.

Closing an image fills in whatever is dark and narrower than the kernel, and leaves gradients and
the edges of shadows where they are: what remains is the paper. Neither the width of the strokes
nor their polarity is known, so this is done both ways at several sizes. Each try is a `Layer`.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Integers, Pixels
from ocrsite.ml.images.rulings import without_rulings

SIZES = ((1300, 21), (560, 21), (230, 25), (84, 65))
"""The side of a square of each layer's area, and that of its kernel."""

_LEAST_CONTRAST = 13
_RIDGE_SHARE = 0.42
_DARKNESS_GUARD = 24
_LEAST_MARK_PX = 4
_MOST_MARKS = 6000


@dataclass(frozen=True, eq=False)
class Layer:
    """The ink as it looks at one size and polarity. All its images are (H, W)."""

    shade: Pixels
    """The photo in grey, inverted if need be so that the ink is dark."""
    paper: Pixels
    contrast: Pixels
    """How far each pixel is from the paper, as a share of the light there."""
    noise: float
    light_ink: bool
    kernel_px: int
    unruled: bool = False

    @cached_property
    def ridge(self) -> Pixels:
        """The contrast in the middle of the nearest stroke."""
        return cv2.dilate(self.contrast, square(9))

    @cached_property
    def mask(self) -> Pixels:
        """255 for ink. Going by the nearest stroke keeps faint writing, apart from rulings."""
        floor = max(_LEAST_CONTRAST, 3.5 * self.noise)
        levels = np.maximum(np.arange(256) * _RIDGE_SHARE, floor).clip(0, 255).astype(np.uint8)
        return cv2.compare(self.contrast, cv2.LUT(self.ridge, levels), cv2.CMP_GT)

    @cached_property
    def marks(self) -> "Marks":
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self.mask, connectivity=8)
        areas = np.where(stats[:, 2:4].max(axis=1) >= _LEAST_MARK_PX, stats[:, 4], 0)
        areas[0] = 0
        numbers = np.argsort(-areas)[: min(np.count_nonzero(areas), _MOST_MARKS)]
        return Marks(labels, numbers, stats[numbers, :4].astype(np.int64), areas[numbers])


@dataclass(frozen=True, eq=False)
class Marks:
    """A layer's connected patches of ink, largest first: their numbers in `labels`, and boxes."""

    labels: NDArray[np.int32]
    numbers: Integers
    boxes: Integers
    """(N, 4): left, top, width and height."""
    areas: Integers

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def pixels(self) -> tuple[Integers, Integers]:
        """The flat index of each pixel of a mark, and which mark it is in."""
        index = np.full(self.labels.max() + 1, -1)
        index[self.numbers] = np.arange(len(self))
        where = np.flatnonzero(self.labels > 0)
        which = index[self.labels.ravel()[where]]
        return where[which >= 0], which[which >= 0]


def layers(photo: Pixels, most_side_px: int = SIZES[0][0]) -> Iterator[Layer]:
    """Every way of seeing ink in a grey or RGB photo, at sizes up to `most_side_px`."""
    height, width = photo.shape[:2]
    side_px = min(max(math.sqrt(height * width), SIZES[-2][0]), most_side_px)
    for (size_px, kernel_px), (next_px, _) in zip(SIZES, [*SIZES[1:], (0, 0)], strict=True):
        if side_px > 1.2 * next_px:
            scale = min(size_px, side_px) / math.sqrt(height * width)
            photo = resized(photo, max(2, round(width * scale)), max(2, round(height * scale)))
            for light_ink in (False, True):
                layer = _layer(_shade(photo, light_ink), light_ink, kernel_px)
                yield layer
                if (contrast := without_rulings(layer.contrast, layer.mask)) is not None:
                    yield Layer(
                        layer.shade, layer.paper, contrast, layer.noise, light_ink, kernel_px, True
                    )


def resized(image: Pixels, width: int, height: int) -> Pixels:
    """Halving and then interpolating averages as well as `INTER_AREA`, and much sooner."""
    while image.shape[1] > 1.7 * width and image.shape[0] > 1.7 * height:
        even = image[: len(image) & ~1, : image.shape[1] & ~1]
        image = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    larger = width > 1.2 * image.shape[1]
    return cv2.resize(
        image, (width, height), interpolation=cv2.INTER_CUBIC if larger else cv2.INTER_LINEAR
    )


def square(side_px: int) -> Pixels:
    return np.ones((side_px, side_px), np.uint8)


def _shade(photo: Pixels, light_ink: bool) -> Pixels:
    """Brightness, mixed with the most extreme channel so that yellow on white shows too."""
    if photo.ndim == 3:
        extreme = (np.maximum if light_ink else np.minimum).reduce(cv2.split(photo))
        photo = cv2.addWeighted(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), 0.7, extreme, 0.3, 0)
    return ~photo if light_ink else photo


def _layer(shade: Pixels, light_ink: bool, kernel_px: int) -> Layer:
    shade = cv2.addWeighted(shade, 0.4, cv2.GaussianBlur(shade, (3, 3), 0), 0.6, 0)
    paper = cv2.morphologyEx(shade, cv2.MORPH_CLOSE, square(kernel_px))
    light = cv2.add(~shade if light_ink else paper, _DARKNESS_GUARD)
    contrast = cv2.divide(cv2.subtract(paper, shade), light, scale=255)
    # Closing follows the peaks of the grain, so that bare paper has some contrast too.
    step = max(1, len(shade) // 100)
    quarter, usual = np.quantile(contrast[::step, ::step], (0.1, 0.35), method="nearest").tolist()
    noise = min(1.1 * (usual - quarter), 8) + 0.5
    return Layer(shade, paper, cv2.subtract(contrast, min(usual, 30)), noise, light_ink, kernel_px)
