"""Putting characters into reading order, also when their lines slant or wander."""

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Integers
from ocrsite.ml.images.pieces import Piece, boxes_of

MOST_SLANT_DEG = 32

_NEIGHBOURS = 8
_ANGLES = np.radians(np.arange(-MOST_SLANT_DEG, MOST_SLANT_DEG + 1))


def slant_deg(boxes: NDArray[np.float64]) -> float:
    """The angle, clockwise, along which the most (N, 4) boxes have a neighbour."""
    if len(boxes) < 2:
        return 0
    centres = _centres(boxes)
    offsets = (centres[_nearest(centres)] - centres[:, None]).ravel()
    across = (offsets[:, None] * np.exp(-1j * _ANGLES)).imag / np.median(boxes[:, 3])
    votes = np.exp(-((across / 0.3) ** 2)).T @ np.abs(offsets) ** -0.5
    # The diagonals of a grid line up too, and so does any pair: level wins when it is close.
    return float(np.degrees(_ANGLES[np.argmax(votes * np.cos(_ANGLES) ** 2)]))


def in_lines(characters: list[Piece]) -> list[list[Piece]]:
    """The characters line by line from the top, and from the left in each."""
    if not characters:
        return []
    boxes = boxes_of(characters)
    centres = _centres(boxes) * np.exp(-1j * np.radians(slant_deg(boxes)))
    heights = np.maximum(boxes[:, 3], np.median(boxes[:, 3]))
    lines = [[index] for index in range(len(boxes))]
    # Near neighbours are chained first, so that a line is followed wherever it wanders.
    for most_drift in (0.45, 0.8, 1.5):
        lines = _chained(lines, centres, heights, most_drift)
    lines = _interleaved(lines, centres, heights)
    lines.sort(key=lambda line: centres[line].imag.mean())
    return [[characters[index] for index in line] for line in lines]


def _centres(boxes: NDArray[np.float64]) -> NDArray[np.complex128]:
    return (boxes[:, :2] + boxes[:, 2:] / 2) @ np.array([1, 1j])


def _nearest(centres: NDArray[np.complex128]) -> Integers:
    distances = np.abs(centres[:, None] - centres)
    distances[distances == 0] = np.inf
    count = min(_NEIGHBOURS, len(centres) - 1)
    return np.argpartition(distances, count - 1, axis=1)[:, :count]


def _chained(
    lines: list[list[int]],
    centres: NDArray[np.complex128],
    heights: NDArray[np.float64],
    most_drift: float,
) -> list[list[int]]:
    """Join each line's end to the nearest start that is at most that many heights off its level."""
    ends, starts = [line[-1] for line in lines], [line[0] for line in lines]
    steps = centres[starts] - centres[ends][:, None]
    height = np.maximum.outer(heights[ends], heights[starts])
    allowed = np.minimum(most_drift * height, 0.6 * height + 0.2 * steps.real)
    before, after = np.nonzero((steps.real > 0) & (np.abs(steps.imag) < allowed))
    costs = steps.real[before, after] + 3 * np.abs(steps.imag[before, after])
    following: dict[int, int] = {}
    followed = set()
    for link in np.argsort(costs):
        if before[link] not in following and after[link] not in followed:
            following[before[link]] = after[link]
            followed.add(after[link])
    chains = []
    for first in set(range(len(lines))) - followed:
        chain = list(lines[first])
        while first in following:
            first = following[first]
            chain += lines[first]
        chains.append(chain)
    return chains


def _interleaved(
    lines: list[list[int]], centres: NDArray[np.complex128], heights: NDArray[np.float64]
) -> list[list[int]]:
    """Put back the characters that a line's chain stepped over."""
    kept: list[list[int]] = []
    for line in sorted(lines, key=len, reverse=True):
        x, y = centres[line].real, centres[line].imag
        drifts = [
            np.abs(np.interp(x, centres[host].real, centres[host].imag) - y).mean()
            / heights[host].mean()
            for host in kept
        ]
        if drifts and min(drifts) < 0.8:
            host = kept[np.argmin(drifts)]
            host[:] = sorted(host + line, key=lambda index: centres[index].real)
        else:
            kept.append(line)
    return kept
