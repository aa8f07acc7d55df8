"""Laying generated writing out on a page."""

from collections.abc import Collection
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.synthetic import pen


@dataclass(frozen=True, eq=False)
class Writing:
    """Where the ink is, from 0 to 255, and which character it belongs to, counted from 1."""

    ink: Pixels
    owners: NDArray[np.uint16]
    side_px: float
    stroke_px: float


@dataclass(frozen=True, eq=False)
class Hand:
    """A source of characters: tracings of these labelled images, or else the pen's styles."""

    images: Pixels | None = None
    labels: NDArray[np.str_] | None = None

    def paths(self, character: str, rng: Generator) -> pen.Paths:
        if self.images is None or not len(known := np.flatnonzero(self.labels == character)):
            return pen.written(character, rng)
        tracings = (pen.traced(self.images[index]) for index in rng.choice(known, 20))
        return next(filter(None, tracings), None) or pen.written(character, rng)


def write(
    lines: list[str], frame_px: float, hand: Hand, troubles: Collection[str], rng: Generator
) -> Writing:
    """The lines, sized for a photo about `frame_px` across, and cropped."""
    room = frame_px / max(1.7 * len(lines) - 0.7, 1.1 * max(map(len, lines)))
    share = rng.uniform(0.06, 0.2) if "small" in troubles else rng.uniform(0.35, 0.8)
    side_px = max(room * share, rng.uniform(16, 24))
    stroke_px = max(side_px * _stroke_share(side_px, troubles, rng), rng.uniform(1, 1.6))
    gap = rng.uniform(-0.06, 0.12) if "touching" in troubles else rng.uniform(0.15, 0.7)
    pitch, drift = side_px * rng.uniform(1.5, 2.2), rng.normal(0, 0.03)
    placed = []
    for row, line in enumerate(lines):
        x, y = rng.uniform(0, 0.5) * side_px, row * pitch
        for character in line:
            if "printed" in troubles:
                glyph = pen.printed(character, side_px, rng)
            else:
                size = side_px * rng.uniform(0.85, 1.15)
                glyph = pen.draw(hand.paths(character, rng), size, stroke_px)
                glyph = pressed(glyph, stroke_px, "broken" in troubles, rng)
            middle = y + drift * x + rng.normal(0, 0.06) * side_px
            placed.append((glyph, round(middle - len(glyph) / 2), round(x)))
            x += glyph.shape[1] + side_px * gap * rng.uniform(0.6, 1.4) - 2
    return Writing(*_assembled(placed), side_px, stroke_px)


def clouds(shape: tuple[int, ...], grain_px: float, rng: Generator) -> NDArray[np.float32]:
    """Smooth noise of about unit spread, in patches about `grain_px` across."""
    cells = [int(side / max(grain_px, 1)) + 2 for side in shape[:2]]
    coarse = rng.standard_normal(cells, np.float32)
    return cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _stroke_share(side_px: float, troubles: Collection[str], rng: Generator) -> float:
    if "marker" in troubles:
        return rng.uniform(0.11, 0.19)
    if "faint" in troubles:
        return rng.uniform(1.2, 3) / side_px + rng.uniform(0, 0.015)
    return np.exp(rng.uniform(np.log(0.02), np.log(0.12)))


def pressed(glyph: Pixels, stroke_px: float, skips: bool, rng: Generator) -> Pixels:
    """The glyph under uneven pressure, and with gaps if the pen `skips`."""
    side_px = max(glyph.shape)
    unevenness = rng.uniform(0, 0.25 if stroke_px < 6 else 0.12)
    pressure = rng.uniform(0.8, 1) - unevenness * np.abs(clouds(glyph.shape, side_px / 4, rng))
    pressure -= rng.uniform(0, 0.12) * np.abs(clouds(glyph.shape, stroke_px / 2, rng))
    for _ in range(rng.integers(1, 3) if skips else 0):
        middle = rng.choice(np.argwhere(glyph > glyph.max() / 2))[::-1]
        angle = rng.uniform(0, np.pi)
        reach = (stroke_px + 1) * np.array([np.cos(angle), np.sin(angle)])
        ends = np.rint([middle - reach, middle + reach]).astype(np.int32)
        cv2.polylines(pressure, [ends], False, 0, max(1, round(side_px * rng.uniform(0.02, 0.07))))
    return (glyph * pressure.clip(0, 1)).astype(np.uint8)


def _assembled(placed: list[tuple[Pixels, int, int]]) -> tuple[Pixels, NDArray[np.uint16]]:
    corners = np.array([(top, left) for _, top, left in placed])
    corners -= corners.min(axis=0)
    shape = (corners + [glyph.shape for glyph, *_ in placed]).max(axis=0)
    ink, owners = np.zeros(shape, np.uint8), np.zeros(shape, np.uint16)
    for number, ((glyph, *_), (top, left)) in enumerate(zip(placed, corners, strict=True), 1):
        window = np.s_[top : top + len(glyph), left : left + glyph.shape[1]]
        np.maximum(ink[window], glyph, out=ink[window])
        owners[window][glyph > 0.25 * glyph.max()] = number
    return ink, owners
