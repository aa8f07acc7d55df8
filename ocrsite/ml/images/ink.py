"""Telling ink from paper, under any light.

Closing an image fills in whatever is dark and narrower than the kernel, and leaves gradients and
the edges of shadows where they are: what remains is the paper. Neither the width of the strokes
nor their polarity is known, so this is done both ways at several sizes. Each try is a `Layer`.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Integers, Pixels
from ocrsite.ml.images.decoding import resized
from ocrsite.ml.images.rulings import find_rulings, remove_rulings

SIZES = ((1300, 21), (560, 21), (230, 25), (84, 65))
"""The side of a square of each layer's area, and that of its kernel."""

_LEAST_CONTRAST = 13
_RIDGE_SHARE = 0.42
_DARKNESS_GUARD = 24
_LEAST_MARK_PX = 4
_MOST_MARKS = 3000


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
    rulings: Pixels | None = None
    """The lines that have been taken out of `contrast`."""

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
    def marks(self) -> Marks:
        return Marks.of(self.mask)


@dataclass(frozen=True, eq=False)
class Marks:
    """A layer's connected patches of ink, largest first: their numbers in `labels`, and boxes."""

    labels: NDArray[np.int32]
    numbers: Integers
    boxes: Integers
    """(N, 4): left, top, width and height."""
    areas: Integers
    pixels: tuple[Integers, Integers]
    """The flat index of each pixel of a mark, and which mark it is in."""

    def __len__(self) -> int:
        return len(self.numbers)

    @classmethod
    def of(cls, mask: Pixels) -> Self:
        # OpenCV's own statistics visit every pixel, and nearly all of them are paper.
        count, labels = cv2.connectedComponents(mask)
        where = np.flatnonzero(mask > 0)
        owners = labels.ravel()[where].astype(np.int64)
        first, last = np.full((2, count), mask.size), np.zeros((2, count), np.int64)
        for axis, places in enumerate(np.divmod(where, mask.shape[1])[::-1]):
            np.minimum.at(first[axis], owners, places)
            np.maximum.at(last[axis], owners, places)
        boxes = np.vstack([first, last - first + 1]).T
        areas = np.bincount(owners, minlength=count) * (boxes[:, 2:].max(axis=1) >= _LEAST_MARK_PX)
        numbers = np.argsort(-areas)[: min(np.count_nonzero(areas), _MOST_MARKS)]
        index = np.full(count, -1)
        index[numbers] = np.arange(len(numbers))
        which = index[owners]
        pixels = where[which >= 0], which[which >= 0]
        return cls(labels, numbers, boxes[numbers], areas[numbers], pixels)


@dataclass(frozen=True, eq=False)
class View:
    """The photo at one of the `SIZES`."""

    photo: Pixels
    kernel_px: int

    @property
    def is_large(self) -> bool:
        return self.photo.shape[0] * self.photo.shape[1] > 300**2

    def layers(self, light_ink: bool) -> Iterator[Layer]:
        """The ink of one polarity, and again without any rulings; only layers that have marks."""
        layer = _layer(_shade(self.photo, light_ink), light_ink, self.kernel_px)
        if not len(layer.marks):
            return
        yield layer
        if (rulings := find_rulings(layer.contrast, layer.mask)) is not None:
            layer = replace(
                layer, contrast=remove_rulings(layer.contrast, rulings), rulings=rulings
            )
            if len(layer.marks):
                yield layer


def views(photo: Pixels) -> list[View]:
    """A grey or RGB photo at each size that adds detail to the one before, the smallest first."""
    height, width = photo.shape[:2]
    own_px = math.sqrt(height * width)
    largest_px = max(own_px, SIZES[-2][0])
    found = []
    for (size_px, kernel_px), (next_px, _) in zip(SIZES, [*SIZES[1:], (0, 0)], strict=True):
        if largest_px > 1.2 * next_px:
            scale = min(size_px, largest_px) / own_px
            photo = resized(photo, max(2, round(width * scale)), max(2, round(height * scale)))
            found.append(View(photo, kernel_px))
    return found[::-1]


def square(side_px: int) -> Pixels:
    return np.ones((side_px, side_px), np.uint8)


def _shade(photo: Pixels, light_ink: bool) -> Pixels:
    """Brightness, mixed with the most extreme channel so that yellow on white shows too."""
    if photo.ndim == 3:
        extreme = reduce(cv2.max if light_ink else cv2.min, cv2.split(photo))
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
