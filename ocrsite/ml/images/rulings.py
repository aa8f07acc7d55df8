"""Taking the lines of ruled and squared paper out from under the writing."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Pixels

_LEAST_SIDE_PX = 150
_SEARCH_SIDE_PX = 800
_MOST_POINTS = 45_000
_LEAST_SLENDERNESS = 22
_ALONG = np.linspace(0.02, 0.98, 40)[:, None]
_ACROSS_PX = np.arange(-7, 8)[:, None, None]


def without_rulings(contrast: Pixels, mask: Pixels) -> Pixels | None:
    """The contrast with long, thin, straight lines removed, or None if it has none.

    The strokes of a large character can be such lines too, so the caller keeps both readings.
    """
    if max(contrast.shape) < _LEAST_SIDE_PX or not len(segments := _segments(contrast, mask)):
        return None
    levels, widths = _profiles(contrast, segments)
    lengths = np.hypot(*(segments[:, 1] - segments[:, 0]).T)
    lines = np.flatnonzero(lengths > _LEAST_SLENDERNESS * widths)
    if not len(lines):
        return None
    band = np.zeros_like(contrast)
    for line in lines[np.argsort(levels[lines])]:
        # A line is found piecemeal, and goes on past each piece's ends.
        start, end = segments[line]
        ends = np.rint([start - (end - start) * 0.08, end + (end - start) * 0.08]).astype(np.int32)
        cv2.polylines(band, [ends], False, min(1.3 * levels[line] + 5, 255), int(widths[line]) + 4)
    remains = cv2.subtract(contrast, band)
    # A stroke that crosses a line is there on both sides of it, so closing puts it back.
    reach = np.ones((int(np.median(widths[lines])) + 8 | 1,) * 2, np.uint8)
    spread = cv2.morphologyEx(cv2.dilate(remains, np.ones((3, 3))), cv2.MORPH_CLOSE, reach)
    return cv2.min(contrast, cv2.add(spread, spread))


def _segments(contrast: Pixels, mask: Pixels) -> NDArray[np.float64]:
    """(N, 2, 2): the ends, as (x, y), of straight runs along the middle of what is inked."""
    step = -(-max(contrast.shape) // _SEARCH_SIDE_PX)
    if step > 1:
        contrast, mask = (
            cv2.dilate(i, np.ones((step, step)))[::step, ::step] for i in (contrast, mask)
        )
    smooth = cv2.GaussianBlur(contrast, (5, 5), 0)
    length_px = round(0.2 * max(contrast.shape))
    found = []
    for across in ((5, 1), (1, 5)):
        crest = cv2.compare(smooth, cv2.dilate(smooth, np.ones(across)), cv2.CMP_GE) & mask
        # Only what runs on for a while can be part of a line; this leaves out most writing.
        run = (1, length_px // 6) if across[0] > 1 else (length_px // 6, 1)
        crest &= cv2.morphologyEx(cv2.dilate(mask, np.ones(across)), cv2.MORPH_OPEN, np.ones(run))
        if length_px <= cv2.countNonZero(crest) <= _MOST_POINTS:
            ends = cv2.HoughLinesP(
                crest, 1.5, np.pi / 180, length_px // 3, None, length_px, length_px // 6
            )
            found += [] if ends is None else list(ends.reshape(-1, 2, 2))
    return np.array(found, np.float64) * step - (step - 1) / 2


def _profiles(
    contrast: Pixels, segments: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each segment's usual contrast and width, from cuts across it."""
    start, run = segments[:, None, None, 0], (segments[:, 1] - segments[:, 0])[:, None, None]
    normal = run[..., ::-1] * (1, -1) / np.linalg.norm(run, axis=-1, keepdims=True)
    x, y = np.moveaxis(np.rint(start + run * _ALONG + normal * _ACROSS_PX).astype(int), -1, 0)
    cuts = contrast[y.clip(0, len(contrast) - 1), x.clip(0, contrast.shape[1] - 1)]
    peaks = cuts[:, 5:-5].max(axis=1)
    widths = (cuts > peaks[:, None] / 2).sum(axis=1)
    return np.quantile(peaks, 0.55, axis=1), np.quantile(widths, 0.4, axis=1)
