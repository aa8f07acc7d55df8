"""Telling dark ink on light paper from the reverse."""

import numpy as np

from ocrsite.ml.arrays import Floats, Mask, Pixels


def darkness_of_ink(images: Pixels) -> Floats:
    """For each image, from -1 (bright on dark) to 1 (dark on bright); 0 for a blank one.

    Paper is what lies along the edges, fills the corners and covers more of the image. A tight
    crop or a bold stroke defeats any one of these signs, but seldom all three.
    """
    is_light, is_blank = _light_pixels(images)
    corners = is_light[:, :: max(1, images.shape[1] - 1), :: max(1, images.shape[2] - 1)]
    shares = _edge_share(is_light) + corners.mean(axis=(1, 2)) + is_light.mean(axis=(1, 2))
    return np.where(is_blank, 0, shares / 1.5 - 1).astype(np.float32)


def has_dark_ink(images: Pixels, *, usually: bool) -> Mask:
    """`usually`, except for each image that is beyond doubt the other way round."""
    is_light, is_blank = _light_pixels(images)
    is_usual_ink = ~is_light if usually else is_light
    is_reversed = (_edge_share(is_usual_ink) > 0.95) & (is_usual_ink.mean(axis=(1, 2)) > 0.6)
    return (is_reversed & ~is_blank) != usually


def _light_pixels(images: Pixels) -> tuple[Mask, Mask]:
    """Which pixels are in the lighter half of their image's range, and which images have none."""
    darkest, lightest = images.min(axis=(1, 2)), images.max(axis=(1, 2))
    middle = darkest + (lightest - darkest) // 2
    return images > middle[:, None, None], darkest == lightest


def _edge_share(mask: Mask) -> Floats:
    edges = np.concatenate([mask[:, 0], mask[:, -1], mask[:, :, 0], mask[:, :, -1]], axis=1)
    return edges.mean(axis=1, dtype=np.float32)
