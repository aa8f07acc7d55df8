"""Characters as the paths of a pen, which can be drawn at any size and stroke width."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ocrsite.ml.arrays import Pixels

Paths = list[NDArray[np.float64]]
"""Each path is (N, 2) points, x to the right and y down."""

# Ways to write each character, on a grid of 10 by 10: "37" is the point x = 3, y = 7. The pen
# curves past the points of a stroke; a comma lifts it, or makes a corner.
STYLES: dict[str, tuple[str, ...]] = {
    "0": (
        "50 10 04 08 49 89 95 91 50 30",
        "60 20 03 07 29 69 97 93 70 31",
        "30 03 07 39 79 96 92 50 11",
        "50 10 04 08 49 89 95 92 71",
        "50 00 03 06 09 59 99 96 93 90 50",
        "60 21 04 08 39 78 94 81 50 22 24",
        "50 10 04 08 49 89 95 91 50 30, 81 18",
        "51 12 05 18 58 87 95 82 51, 80 19",
        "50 12 06 29 69 96 92 60 31 34",
        "33 30 03 07 39 79 96 82 50 22",
        "40 13 17 49 88 94 71 40 11 02",
    ),
    "1": (
        "50 55 59",
        "14 42 60, 60 65 69",
        "06 33 70, 70 65 69",
        "32 41 50, 50 55 59",
        "22 41 50, 50 55 59, 19 59 99",
        "13 32 50, 50 55 59, 29 59 89",
        "31 50, 50 55 59, 09 59 99",
        "07 43 60, 60 75 89",
        "60 53 46 49",
        "40 53 56 49",
        "50 55 59",
        "13 42 60, 60 55 49, 19 49 89",
    ),
    "2": (
        "12 20 60 91 84 47 09, 09 59 99",
        "12 30 70 83 67 29 08 16 46 79 99",
        "10 50 90, 90 54 09, 09 59 99",
        "33 13 11 40 80 93 56 09, 09 38 69 98",
        "21 50 81 73 19, 19 58 97",
        "11 30 60 72 55 18 09 49 99",
        "22 30 70 83 77 39 09 06 36 68 99",
        "11 40 71 64 28 09 07 27 59 97",
        "03 11 40 71 74 48 19 06 25 57 79 98",
        "21 40 60 62 36 09, 09 49 98",
    ),
    "3": (
        "11 40 80 83 34, 34 84 97 69 29 08",
        "10 50 90, 90 44, 44 84 97 69 29 08",
        "21 50 80 72 44 34 64 95 88 39 09",
        "12 20 60 82 64 44, 44 75 97 79 39 17",
        "10 60 81 53 24, 24 75 87 48 09",
        "01 30 71 63 14, 14 65 97 68 09",
        "11 40 71 63 34, 34 65 87 79 59",
        "21 50 81 73 45 24 43 85 88 49 18 16",
    ),
    "4": (
        "70 33 06, 06 56 96, 70 75 79",
        "30 23 06, 06 56 96, 72 76 79",
        "10 13 15, 15 45 85, 80 85 89",
        "10 02 15 55 83 80, 80 85 89",
        "50 23 06 36 96, 64 67 59",
        "20 13 05, 05 55 94, 70 65 69",
        "40 13 05 45 85, 83 86 79",
        "59 64 70, 70 33 06, 06 56 95",
        "10 14 06, 06 46 96, 60 65 79",
        "50 23 07, 07 47 97, 55 57 59",
    ),
    "5": (
        "20 50 90, 20 22 14, 14 53 95 98 49 08",
        "90 50 10, 10 14, 14 64 96 88 49 09",
        "90 40 11 13 54 86 79 39 08",
        "30 22 24, 24 64 86 69 29 07, 41 71 90",
        "20 13 14 54 85 88 49 18, 21 51 91",
        "90 30, 30 24, 24 75 77 49 08",
        "31 22 24, 24 53 75 68 39 08, 50 70 90",
        "20 12 13, 13 52 84 87 59 28, 20 50 80",
    ),
    "6": (
        "70 30 04 08 49 89 96 64 25 07",
        "60 23 07 29 79 97 75 36 28",
        "81 60 20 04 08 49 89 96 64 24 06",
        "50 13 07 39 78 85 55 47 49",
        "60 33 16 19 69 87 65 16",
        "70 42 15 18 49 78 75 45 27 39",
        "40 12 06 29 69 96 84 55 47 59",
        "60 22 06 19 59 87 85 45 07",
        "50 22 16 29 69 87 76 46 28",
    ),
    "7": (
        "00 50 90, 90 64 39",
        "00 50 90, 90 64 39, 25 55 95",
        "10 50 80, 80 65 59, 25 65 94",
        "02 00, 00 50 90, 90 65 49",
        "12 10, 10 50 90, 90 65 49, 35 65 95",
        "01 20 41 70 90, 90 64 49, 24 54 94",
        "01 40 80, 80 84 79",
        "10 50 80, 80 75 79, 45 75 95",
        "11 30 60 71 65 59, 59 26, 26 56 96",
        "02 20 60 81 65 49, 15 55 95",
        "04 01, 01 40 80, 80 75 79",
        "01 41 90, 90 54 29, 16 55 85",
    ),
    "8": (
        "81 50 10 12 54 97 79 29 07 44 82 81",
        "50 10 12 24 54 84 82 80 50, 54 14 07 19 59 89 97 84 54",
        "70 30 11 23 66 78 49 18 26 63 90",
        "50 20 22 43 63 72 70 50, 53 14 07 29 79 97 84 53",
        "40 11 23 76 88 49 08 26 73 81 60",
        "20 12 34 66 68 39 18 36 73 91",
        "71 50 21 23 56 58 39 28 45 82 90",
        "40 11 13 43 73 71 40, 44 15 08 49 88 75 44",
        "81 40 01 14 65 88 49 17 44 72",
    ),
    "9": (
        "81 50 10 03 25 65 82, 81 85 89",
        "81 50 10 03 25 65 82, 81 95 88 49 18",
        "92 70 20 02 15 55 92, 92 86 49",
        "80 40 02 04 44 81, 80 65 59",
        "81 50 10 02 24 64 82, 81 85 89, 89 49 19",
        "71 40 00 03 34 72, 71 86 89 49 08 17",
        "92 80 20 02 15 65 93, 92 96 79 29",
        "71 50 21 13 34 63 71, 71 75 69",
        "80 50 11 13 44 72 80, 80 84 77 49 18",
        "71 50 21 23 44 72, 71 76 69 29 17 27",
        "70 30 02 14 53 71, 71 75 68 39 18 36 84",
        "92 70 20 02 24 73 92, 92 55 19",
        "60 20 02 14 54 82, 81 75 79",
        "81 50 11 03 24 63 81, 81 75 78 89 98",
    ),
    "α": ("92 77 39 08 04 32 64 78 99",),
    "β": ("19 14 11 50 82 44, 44 95 87 47 16",),
    "γ": ("00 32 56 59 39 36 62 90",),
    "Ξ": ("00 50 90, 24 54 74, 09 59 99",),
    "E": ("90 10, 10 19, 19 99, 14 74",),
    "H": ("10 19, 80 89, 15 85",),
    "W": ("00 29, 29 53, 53 79, 79 90",),
    "X": ("00 99, 90 09",),
    "L": ("20 19, 19 98",),
    "+": ("50 59, 04 94",),
    "<": ("90 05, 05 99",),
}


def written(character: str, rng: Generator) -> Paths:
    """One of the character's `STYLES`, in a hand of its own."""
    styles = STYLES[character]
    slips = rng.normal(0, rng.uniform(0.1, 0.35), (10, 10, 2))
    paths = []
    for stroke in styles[rng.integers(len(styles))].split(","):
        grid = np.array([[*map(int, point)] for point in stroke.split()])
        paths.append(_curve(grid + slips[grid[:, 0], grid[:, 1]] + rng.normal(0, 0.1, 2)))
    width = rng.uniform(0.42, 0.8) if rng.random() < 0.9 else rng.uniform(0.8, 1.2)
    return distorted([path * (width, 1) for path in paths], rng)


def traced(image: Pixels) -> Paths:
    """The middle of the strokes of a small image that is bright on black.

    There are none if the ink has run together, since a loop that has filled in traces as a line.
    """
    large = cv2.resize(image, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
    mask = (large > 0.4 * large.max()).view(np.uint8)
    skeleton = _thinned(mask)
    depths = cv2.distanceTransform(mask, cv2.DIST_L2, 3)[skeleton > 0]
    if depths.max() > min(1.65 * np.median(depths), 7):
        return []
    # The outline of a line that is one pixel wide runs along it, there and back.
    outlines, _ = cv2.findContours(skeleton, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    rings = [outline[:, 0].astype(np.float64) for outline in outlines if len(outline) > 6]
    smooth = [np.mean([np.roll(ring, n, axis=0) for n in range(-2, 3)], axis=0) for ring in rings]
    return [np.vstack([ring[::2], ring[:1]]) for ring in smooth]


def scribble(rng: Generator) -> Paths:
    """A tangle, a zigzag, a coil or some hatching: pen marks that are no character."""
    count = int(rng.integers(7, 22))
    steps = np.arange(count)
    match rng.integers(5):
        case 0:
            paths = [_curve(rng.uniform(0, 9, (count + 3, 2)))]
        case 1:
            paths = [rng.uniform(0, 9, (count, 2))]
        case 2:
            zigzag = rng.normal(np.c_[steps * 9 / count, steps % 2 * 9], 0.6, (count, 2))
            paths = [_curve(zigzag) if rng.random() < 0.5 else zigzag]
        case 3:
            turn = np.linspace(0, count * 2.5, 200)
            radius = np.linspace(rng.uniform(0, 2), 5, 200)
            drift = np.linspace(0, rng.uniform(0, 12), 200)
            paths = [np.c_[radius * np.cos(turn) + drift, radius * np.sin(turn)]]
        case _:
            paths = [_curve(rng.uniform(0, 9, (3, 2))) for _ in range(count // 2 + 1)]
    return turned([path * (1, rng.uniform(0.5, 1)) for path in paths], rng.uniform(0, 360))


def distorted(paths: Paths, rng: Generator, amount: float = 1) -> Paths:
    """The paths slanted, turned and gently bent, as no two writings of a character are alike."""
    points = np.vstack(paths)
    centre, side = points.mean(axis=0), np.ptp(points, axis=0).max()
    slant = np.array([[1, 0], [rng.normal(-0.06, 0.15) * amount, 1]])
    waves, phases = rng.normal(0, 3.5, (2, 2)), rng.uniform(0, 2 * np.pi, 2)
    depth = rng.uniform(0, 0.06, 2) * amount
    units = [(path - centre) / side for path in paths]
    bent = [(unit + depth * np.sin(unit @ waves + phases)) @ slant for unit in units]
    return turned(bent, rng.normal(0, 5) * amount)


def turned(paths: Paths, angle_deg: float) -> Paths:
    rotation = cv2.getRotationMatrix2D((0, 0), angle_deg, 1)[:, :2]
    return [path @ rotation.T for path in paths]


def draw(paths: Paths, side_px: float, stroke_px: float) -> Pixels:
    """The paths bright on black, cropped, and about `side_px` on their longer side."""
    zoom = int(np.clip(np.ceil(5 / stroke_px), 1, 4))
    points = np.vstack(paths)
    corner, extent = points.min(axis=0), np.ptp(points, axis=0)
    scale = max(side_px - stroke_px, 1) * zoom / extent.max()
    margin = stroke_px * zoom / 2 + 1
    width, height = np.ceil((extent * scale + 2 * margin) / zoom).astype(int)
    canvas = np.zeros((height * zoom, width * zoom), np.uint8)
    sixteenths = [(((path - corner) * scale + margin) * 16).astype(np.int32) for path in paths]
    cv2.polylines(canvas, sixteenths, False, 255, max(1, round(stroke_px * zoom) - 1), shift=4)
    return cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA)


def printed(character: str, side_px: float, rng: Generator) -> Pixels:
    """The character in type, from light and wide to bold and narrow; bright on black, cropped."""
    canvas = Image.new("L", (128, 128))
    font, weight = ImageFont.load_default(96), int(rng.integers(0, 6))
    ImageDraw.Draw(canvas).text((64, 64), character, 255, font, anchor="mm", stroke_width=weight)
    crop = canvas.crop(canvas.getbbox())
    width = side_px * crop.width / crop.height * rng.uniform(0.7, 1.1)
    return np.asarray(crop.resize((max(2, round(width)), round(side_px)), Image.Resampling.BICUBIC))


def _curve(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Round off a path's corners (Chaikin 1974), keeping its ends."""
    for _ in range(3):
        near, far = 0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]
        points = np.vstack([points[:1], np.hstack([near, far]).reshape(-1, 2), points[-1:]])
    return points


def _removable(neighbours: int, step: int) -> bool:
    """Lü and Wang's (1986) test of a pixel, whose neighbours are bits, clockwise from north."""
    ring = [neighbours >> bit & 1 for bit in range(8)]
    north, east, south, west = np.roll(ring[::2], 2 * step)
    rises = sum(after > before for before, after in zip(ring, [*ring[1:], ring[0]], strict=True))
    return 3 <= sum(ring) <= 6 and rises == 1 and not (east and south and (north or west))


_NEIGHBOUR_BITS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)
_KEPT = np.array([[not _removable(code, step) for code in range(256)] for step in (0, 1)], np.uint8)


def _thinned(mask: Pixels) -> Pixels:
    area = 0
    while area != (area := cv2.countNonZero(mask)):
        for kept in _KEPT:
            codes = cv2.filter2D(mask, -1, _NEIGHBOUR_BITS, borderType=cv2.BORDER_CONSTANT)
            mask = mask & cv2.LUT(codes, kept)
    return mask
