"""Taking the lines of ruled and squared paper, boxes and underlines out from under the writing."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Pixels

Segments = NDArray[np.float64]
"""(N, 2, 2): two ends, each as (x, y)."""

_LEAST_SIDE_PX = 150
_SEARCH_SIDE_PX = 800
_MOST_POINTS = 45_000
_MOST_SEGMENTS = 600
_LEAST_SLENDERNESS = 24
_ACROSS_PX = np.arange(-7, 8)


def find_rulings(contrast: Pixels, mask: Pixels) -> Pixels | None:
    """Long, thin, straight lines drawn a little wider and stronger than they are, or None.

    The strokes of a large character can be such lines too, so removing them is only a guess.
    """
    if max(contrast.shape) < _LEAST_SIDE_PX or not len(segments := _segments(contrast, mask)):
        return None
    cuts = _cuts(contrast, segments, np.linspace(0.02, 0.98, 24), _ACROSS_PX)
    peaks = cuts[:, 5:-5].max(axis=1)
    levels = np.quantile(peaks, 0.55, axis=1)
    widths = np.quantile((cuts > peaks[:, None] / 2).sum(axis=1), 0.4, axis=1)
    segments = _extended(contrast, segments, levels)
    lengths = np.hypot(*(segments[:, 1] - segments[:, 0]).T)
    lines = np.flatnonzero(lengths > np.maximum(_LEAST_SLENDERNESS * widths, max(mask.shape) / 5))
    rulings = np.zeros_like(contrast)
    for line in lines[np.argsort(levels[lines])]:
        ends, level = np.rint(segments[line]).astype(np.int32), min(1.25 * levels[line] + 5, 255)
        cv2.polylines(rulings, [ends], False, level, int(widths[line]) + 4)
    return rulings if len(lines) else None


def remove_rulings(contrast: Pixels, rulings: Pixels) -> Pixels:
    remains = cv2.dilate(cv2.subtract(contrast, rulings), np.ones((3, 3)))
    # A stroke that crosses a line is there on both sides of it, so closing puts it back.
    spread = cv2.morphologyEx(remains, cv2.MORPH_CLOSE, np.ones((11, 11)))
    return cv2.min(contrast, cv2.add(spread, spread))


def _segments(contrast: Pixels, mask: Pixels) -> Segments:
    """Straight runs along the middle of what is inked, near to level or to upright."""
    step = -(-max(contrast.shape) // _SEARCH_SIDE_PX)
    if step > 1:
        block = np.ones((step, step))
        contrast, mask = (cv2.dilate(image, block)[::step, ::step] for image in (contrast, mask))
    length_px = round(0.12 * max(contrast.shape))
    run_px = length_px // 4 | 1
    smooth, found = cv2.GaussianBlur(contrast, (5, 5), 0), []
    for across, along in (((5, 1), (1, run_px)), ((1, 5), (run_px, 1))):
        # Only what runs on for a while can be part of a line; this leaves out most writing.
        long = cv2.morphologyEx(cv2.dilate(mask, np.ones(across)), cv2.MORPH_OPEN, np.ones(along))
        crest = cv2.compare(smooth, cv2.dilate(smooth, np.ones(across)), cv2.CMP_GE) & mask & long
        if length_px <= cv2.countNonZero(crest) <= _MOST_POINTS:
            ends = cv2.HoughLinesP(crest, 1, np.pi / 180, length_px // 2, None, length_px, run_px)
            found += [] if ends is None else list(ends.reshape(-1, 2, 2))
    return np.array(found[:_MOST_SEGMENTS], np.float64) * step - (step - 1) / 2


def _extended(contrast: Pixels, segments: Segments, levels: NDArray[np.float64]) -> Segments:
    """A line is found piecemeal: follow each piece both ways for as long as the ink goes on."""
    onward = np.linspace(0, 1, 41) ** 1.5 * 2.5
    ends = []
    for pointing in (segments[:, ::-1], segments):
        inked = _cuts(contrast, pointing, 1 + onward, _ACROSS_PX[5:-5]).max(axis=1)
        reached = np.cumprod(inked > 0.45 * levels[:, None], axis=1)[:, 1:].sum(axis=1)
        beyond = onward[np.minimum(reached + 1, len(onward) - 1), None]
        ends.append(pointing[:, 1] + (pointing[:, 1] - pointing[:, 0]) * beyond)
    return np.stack(ends, axis=1)


def _cuts(
    contrast: Pixels, segments: Segments, along: NDArray[np.float64], across_px: NDArray[np.int64]
) -> Pixels:
    """(N, across, along): the contrast around each segment, which runs from 0 to 1; 0 outside."""
    start, run = (each[:, None, None] for each in (segments[:, 0], np.diff(segments, axis=1)[:, 0]))
    normal = run[..., ::-1] * (1, -1) / np.linalg.norm(run, axis=-1, keepdims=True)
    places = (start + run * along[:, None] + normal * across_px[:, None, None]).astype(np.float32)
    values = cv2.remap(contrast, places.reshape(len(segments), -1, 2), None, cv2.INTER_NEAREST)
    return values.reshape(places.shape[:3])
