"""What a photo holds besides writing. Each function returns a (H, W) layer or paints on a photo."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ocrsite.ml.arrays import Floats, Pixels
from ocrsite.ml.synthetic.page import clouds

Shape = tuple[int, int]
Colour = NDArray[np.float64]


def ruling(shape: Shape, pitch_px: float, width_px: float, rng: Generator) -> Floats:
    """Nearly level lines, from 0 to 1, that fan out and sag a little as on a real page."""
    y, x = _coordinates(shape)
    across = x / shape[1] - 0.5
    bent = y * (1 + rng.normal(0, 0.02) * across) + rng.normal(0, 0.012) * shape[1] * across**2
    phase = (bent + rng.normal(0, 0.015) * x) / pitch_px + rng.random()
    return (width_px / 2 + 0.5 - np.abs(phase - np.rint(phase)) * pitch_px).clip(0, 1)


def lighting(shape: Shape, rng: Generator) -> Floats:
    return 1 + rng.uniform(0.01, 0.13) * clouds(shape, max(shape) * rng.uniform(0.4, 1), rng)


def slope(shape: Shape, rng: Generator) -> Floats:
    """From 0 at one side or corner to 1 at the opposite one."""
    y, x = _coordinates(shape)
    down, across = rng.normal(size=2).tolist()
    height = down * y + across * x
    return (height - height.min()) / np.ptp(height)


def shadow(shape: Shape, rng: Generator) -> Floats:
    """The shadow of a phone, a hand or a pen, with an edge from hard to soft."""
    layer = np.zeros(shape, np.float32)
    start = _on_border(shape, rng)
    if rng.random() < 0.3:
        _polyline(layer, [start, _anywhere(shape, rng)], 1, min(shape) * rng.uniform(0.04, 0.25))
    else:
        corners = start + rng.normal(0, 0.4 * max(shape), (6, 2))
        cv2.fillPoly(layer, [cv2.convexHull(corners.astype(np.int32))], 1)
    softness_px = max(shape) * np.exp(rng.uniform(np.log(0.002), np.log(0.04)))
    return 1 - rng.uniform(0.25, 0.7) * blurred(layer, softness_px)


def creases(shape: Shape, count: int, rng: Generator) -> Floats:
    """Folds: a fine line, with the paper lit differently on its two sides."""
    lines, sides = np.zeros((2, *shape), np.float32)
    for _ in range(count):
        start = _on_border(shape, rng) if count < 5 else _anywhere(shape, rng)
        step = (_anywhere(shape, rng) - start) * (3 if count < 5 else rng.uniform(0.1, 0.6))
        path = [start, start + step / 2 + rng.normal(0, 0.02 * np.hypot(*step), 2), start + step]
        _polyline(lines, path, rng.normal(-0.05, 0.07), max(shape) * rng.uniform(0.001, 0.006))
        facet = np.array([*path, start + step / 2 + rng.normal(0, 0.4 * np.hypot(*step), 2)])
        cv2.fillPoly(sides, [facet.astype(np.int32)], rng.normal(0, 0.07))
    return 1 + blurred(lines + sides, max(shape) * rng.uniform(0.001, 0.004))


def specks(shape: Shape, side_px: float, rng: Generator) -> Floats:
    """Dust, stray dots of the pen, and stains."""
    dots, stains = np.zeros((2, *shape), np.float32)
    for _ in range(rng.integers(1, 14)):
        start = _anywhere(shape, rng)
        end = start + rng.normal(0, 0.03 * side_px, 2)
        _polyline(dots, [start, end], rng.uniform(0.15, 0.9), side_px * rng.uniform(0.01, 0.07))
    start = _anywhere(shape, rng)
    _polyline(stains, [start, start + 1], rng.uniform(0, 0.25), side_px * rng.uniform(0.2, 0.8))
    return np.maximum(dots, blurred(stains, side_px * 0.08))


def table(shape: Shape, rng: Generator) -> Floats:
    """A plain or wooden surface, (H, W, 3)."""
    height, width = shape
    streaks = cv2.resize(clouds((height, 6), rng.uniform(2, 20), rng), (width, height))
    if rng.random() < 0.5:
        streaks = cv2.resize(streaks.T, (width, height))
    grain = rng.uniform(0, 0.2) * streaks + rng.uniform(0, 0.1) * clouds(shape, 3, rng)
    colour = rng.uniform(0.05, 0.9) * np.array([1, *np.sort(rng.uniform(0.4, 1, 2))[::-1]])
    return tinted(1 + grain, colour)


def cloth(shape: Shape, rng: Generator) -> Floats:
    """Stripes, checks, spots, a winding print or a room in the background, (H, W, 3)."""
    pitch_px = max(shape) * np.exp(rng.uniform(np.log(0.008), np.log(0.08))) + 3
    y, x = _coordinates(shape)
    cos, sin = np.cos(angle := rng.uniform(0, np.pi)).item(), np.sin(angle).item()
    warp, weft = (np.sin(6.3 / float(pitch_px) * v) for v in (x * cos + y * sin, y * cos - x * sin))
    match rng.integers(7):
        case 0:
            pattern = warp - rng.uniform(0, 0.8)
        case 1:
            pattern = np.maximum(warp, weft) - rng.uniform(0.3, 0.9)
        case 2:
            pattern = warp * weft - rng.uniform(0, 0.7)
        case 3:
            pattern = clouds(shape, pitch_px, rng) - rng.uniform(0, 1)
        case 4:
            pattern = 0.2 - np.abs(clouds(shape, pitch_px, rng) - rng.uniform(0, 1))
        case _:
            return _room(shape, rng)
    ground, dye = rng.uniform(0.05, 0.9, (2, 1)) * rng.uniform(0.5, 1, (2, 3))
    woven = tinted(1 + rng.uniform(0, 0.12) * clouds(shape, 2, rng), ground)
    return painted(woven, (pattern * 6).clip(0, 1), dye)


def finger(photo: Floats, keep_clear: Pixels, rng: Generator) -> Floats:
    """The photo with a finger or a pen reaching in from the border, short of `keep_clear`."""
    shape = keep_clear.shape
    is_pen = rng.random() < 0.3
    for _ in range(8):
        start, layer = _on_border(shape, rng), np.zeros(shape, np.float32)
        tip = start + (_anywhere(shape, rng) - start) * rng.uniform(0.05, 0.6)
        width_px = min(shape) * (rng.uniform(0.02, 0.05) if is_pen else rng.uniform(0.07, 0.2))
        _polyline(layer, [start, tip], 1, width_px)
        if not layer[keep_clear > 0].any():
            colour = rng.random(3) / 2 if is_pen else rng.uniform(0.3, 1) * np.array([1, 0.7, 0.58])
            rounded = blurred(layer, width_px / 4)
            body = painted(photo, blurred(layer, rng.uniform(0.5, 3)), colour)
            return body * (1 - 1.4 * rounded * (1 - rounded))[..., None]
    return photo


def tinted(layer: Floats, colour: Colour | Floats) -> Floats:
    return cv2.merge([layer.astype(np.float32) * part for part in colour.tolist()])


def painted(photo: Floats, cover: Floats, colour: Colour | Floats) -> Floats:
    """The photo with a colour, or another photo, laid over it as thickly as `cover` says."""
    weight = cover.astype(np.float32)
    paint = tinted(np.ones_like(weight), colour) if colour.ndim == 1 else colour
    return cv2.blendLinear(paint.astype(np.float32), photo, weight, 1 - weight)


def blurred(layer: Floats, sigma_px: float) -> Floats:
    if sigma_px < 3:
        return cv2.GaussianBlur(layer, (0, 0), sigma_px)
    box = (round(sigma_px * 2.4) | 1,) * 2
    return cv2.blur(cv2.blur(layer, box), box)


def _room(shape: Shape, rng: Generator) -> Floats:
    photo = np.rot90(_sample_photos()[rng.integers(2)], rng.integers(4))
    top, left = rng.integers(0, 200, 2)
    crop = photo[top : top + rng.integers(200, 600), left : left + rng.integers(200, 600)]
    return cv2.resize(np.ascontiguousarray(crop), shape[::-1]).astype(np.float32) / 255


@cache
def _sample_photos() -> list[Pixels]:
    from sklearn.datasets import load_sample_images

    return load_sample_images().images


def _coordinates(shape: Shape) -> tuple[Floats, Floats]:
    return np.arange(shape[0], dtype=np.float32)[:, None], np.arange(shape[1], dtype=np.float32)


def _anywhere(shape: Shape, rng: Generator) -> NDArray[np.float64]:
    return rng.random(2) * shape[::-1]


def _on_border(shape: Shape, rng: Generator) -> NDArray[np.float64]:
    point = rng.random(2)
    point[rng.integers(2)] = rng.integers(2)
    return point * shape[::-1]


def _polyline(
    layer: Floats, path: list[NDArray[np.float64]], level: float, width_px: float
) -> None:
    cv2.polylines(layer, [np.array(path).astype(np.int32)], False, level, max(1, round(width_px)))
