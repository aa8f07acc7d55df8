"""Patches of ink, which are joined and cut until each is one character."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Floats, Integers, Mask, Pixels

_PROBES = 150


@dataclass(frozen=True, eq=False)
class Piece:
    """Pixels (N, 2) as (x, y), how fully each is inked, and the chance that they are writing."""

    points: Integers
    cover: Pixels
    chance: float
    is_cut: bool = False

    @classmethod
    def union(cls, pieces: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([piece.points for piece in pieces]),
            np.concatenate([piece.cover for piece in pieces]),
            max(pieces, key=lambda piece: piece.chance * len(piece.cover)).chance,
        )

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        """Left, top, width and height."""
        left, top, width, height = cv2.boundingRect(self.points.astype(np.int32))
        return left, top, width, height

    @property
    def width(self) -> int:
        return self.box[2]

    @property
    def height(self) -> int:
        return self.box[3]

    @property
    def side(self) -> int:
        return max(self.box[2:])

    @cached_property
    def length(self) -> float:
        """Of all its strokes together, in multiples of its longer side."""
        outlines, _ = cv2.findContours(self.image(), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        # Grain makes an outline ragged and pits a stroke, but does not make it longer.
        smooth = [cv2.approxPolyDP(outline, 0.03 * self.side, True) for outline in outlines]
        return sum(cv2.arcLength(each, True) for each in smooth if len(each) > 1) / 2 / self.side

    def part(self, which: Mask) -> Self:
        return type(self)(self.points[which], self.cover[which], self.chance, is_cut=True)

    def distance(self, other: Self) -> float:
        """About how many pixels lie between the two."""
        offsets = self._probes[:, None] - other._probes
        return max(float(np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets).min())) - 1, 0)

    def image(self, angle_deg: float = 0) -> Pixels:
        """The piece alone, bright on black, turned anticlockwise."""
        x, y = (self.points - self.box[:2] + 1).T
        image = np.zeros((self.height + 2, self.width + 2), np.uint8)
        image[y, x] = self.cover
        if not angle_deg:
            return image
        side, middle = round(np.hypot(*image.shape)), np.divide(image.shape[::-1], 2)
        matrix = cv2.getRotationMatrix2D(middle.tolist(), angle_deg, 1)
        matrix[:, 2] += side / 2 - middle
        return cv2.warpAffine(image, matrix, (side, side))

    @cached_property
    def _probes(self) -> Floats:
        """Points evenly spaced along the outline."""
        corner = (self.box[0] - 1, self.box[1] - 1)
        outlines, _ = cv2.findContours(
            self.image(), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE, offset=corner
        )
        points = np.concatenate(outlines)[:, 0]
        return points[:: len(points) // _PROBES + 1].astype(np.float32)


def boxes_of(pieces: Sequence[Piece]) -> NDArray[np.float64]:
    """(N, 4): left, top, width and height."""
    return np.array([piece.box for piece in pieces], np.float64).reshape(-1, 4)


def usual_height(pieces: Sequence[Piece]) -> float:
    """The height of the writing: a median in which specks and doubtful pieces count for little."""
    heights = np.array([piece.height for piece in pieces])
    order = np.argsort(heights)
    votes = np.cumsum((heights * [piece.chance**2 for piece in pieces])[order])
    return float(heights[order[np.searchsorted(votes, votes[-1] / 2)]])
