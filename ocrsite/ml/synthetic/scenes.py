"""Photos of writing with the troubles that real ones have, and the truth about each."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ocrsite.ml.arrays import Floats, Mask, Pixels
from ocrsite.ml.synthetic import pen, surfaces
from ocrsite.ml.synthetic.page import Hand, Writing, clouds, write
from ocrsite.ml.synthetic.surfaces import blurred, painted, tinted

ALTERNATIVES = (
    ("shadow",),
    ("table", "cloth"),
    ("finger",),
    ("ruled", "squared"),
    ("folds", "crumples"),
    ("show-through",),
    ("specks",),
    ("framed",),
    ("neighbours",),
    ("faint", "marker", "printed"),
    ("small", "tight"),
    ("light-on-dark", "coloured"),
    ("slanted",),
    ("touching", "broken"),
    ("thresholded",),
)
"""A scene has at most one trouble of each row."""
TROUBLES = tuple(trouble for row in ALTERNATIVES for trouble in row)

_INKS = np.array([(0.08, 0.08, 0.1), (0.15, 0.18, 0.6), (0.3, 0.3, 0.3), (0.85, 0.15, 0.22)])


@dataclass(frozen=True, eq=False)
class Scene:
    """`owners` says for each pixel which character of the text it is part of, counted from 1."""

    photo: Pixels
    text: str
    owners: NDArray[np.uint16]
    side_px: float


def random_troubles(rng: Generator) -> set[str]:
    chance = rng.uniform(0, 0.2)
    return {str(rng.choice(row)) for row in ALTERNATIVES if rng.random() < chance * len(row)}


def random_text(rng: Generator, lines: int, per_line: int, alphabet: str = "0123456789") -> str:
    return "\n".join("".join(rng.choice(list(alphabet), per_line)) for _ in range(lines))


def photograph(
    text: str,
    troubles: Collection[str],
    rng: Generator,
    *,
    frame_px: int = 800,
    hand: Hand | None = None,
) -> Scene:
    """An RGB photo, about `frame_px` across, of `text` on paper; of a blank page if it is empty."""
    hand = hand or Hand()
    writing = write((text or "0").split("\n"), frame_px, hand, troubles, rng)
    writing, paper = _framed(writing, frame_px, troubles, rng)
    if "neighbours" in troubles:
        writing = _with_neighbours(writing, hand, rng)
    photo = _page(writing, troubles, rng, blank=not text)
    shape = writing.ink.shape
    if "table" in troubles or "cloth" in troubles:
        beside = surfaces.table if "table" in troubles else surfaces.cloth
        lift = blurred(paper, rng.uniform(1, 4)) * rng.uniform(0, 0.8)
        photo = painted(photo, 1 - blurred(paper, 0.7), beside(shape, rng) * (1 - lift)[..., None])
    if "finger" in troubles:
        photo = surfaces.finger(photo, cv2.dilate(writing.ink, np.ones((15, 15))), rng)
    light = surfaces.lighting(shape, rng)
    if "shadow" in troubles:
        light *= surfaces.shadow(shape, rng)
    if "folds" in troubles or "crumples" in troubles:
        count = rng.integers(1, 4) if "folds" in troubles else rng.integers(20, 70)
        light *= surfaces.creases(shape, int(count), rng)
    pixels = _exposed(photo, light, writing.stroke_px, rng)
    if rng.random() < 0.08:  # A camera or a script may drop the colour.
        pixels = cv2.merge([cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)] * 3)
    if "thresholded" in troubles and text:
        pixels = _thresholded(pixels, writing.owners > 0)
    return Scene(pixels, text, writing.owners * bool(text), writing.side_px)


def shrunk(scene: Scene, width: int, height: int) -> Scene:
    """The scene at another size and perhaps another shape, as people prepare photos for MNIST."""
    photo = cv2.resize(scene.photo, (width, height), interpolation=cv2.INTER_AREA)
    return replace(scene, photo=photo)


def _framed(
    writing: Writing, frame_px: int, troubles: Collection[str], rng: Generator
) -> tuple[Writing, Floats]:
    """The writing turned and placed in a photo's frame, and where the paper lies around it."""
    height, width = writing.ink.shape
    most_deg = 22 if width > 3 * writing.side_px else 10
    angle_deg = rng.uniform(-most_deg, most_deg) if "slanted" in troubles else rng.normal(0, 1.5)
    matrix = cv2.getRotationMatrix2D((0, 0), angle_deg, 1)
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64)
    inked = np.argwhere(writing.owners)[:, ::-1] @ matrix[:, :2].T
    extent = np.ptp(inked, axis=0) + 1
    frame = extent * rng.uniform(0.97, 1.2, 2) if rng.random() < 0.6 else extent
    if "tight" not in troubles:
        frame = np.maximum(frame_px * rng.uniform(0.6, 1, 2), extent + 0.4 * writing.side_px)
    matrix[:, 2] = (frame - extent) * rng.uniform(0.15, 0.85, 2) - inked.min(axis=0)
    size = np.rint(frame).astype(int).tolist()
    margins = 0.3 * writing.side_px + frame_px * rng.uniform(0.01, 0.6, (2, 2)) ** 2
    (left, top), (right, bottom) = margins
    sheet = corners + np.array([(-left, -top), (right, -top), (right, bottom), (-left, bottom)])
    paper = np.zeros(size[::-1], np.float32)
    cv2.fillPoly(paper, [cv2.transform(sheet[None], matrix).astype(np.int32)], 1)
    ink = cv2.warpAffine(writing.ink, matrix, size)
    if "framed" in troubles:
        outward = np.sign(corners - corners.mean(axis=0)) * writing.side_px * rng.uniform(0.25, 0.5)
        outline = cv2.transform((corners + outward)[None], matrix).astype(np.int32)[0]
        is_box = rng.random() < 0.6
        width_px = max(1, round(writing.stroke_px * rng.uniform(0.3, 0.9)))
        cv2.polylines(ink, [outline if is_box else outline[2:]], is_box, 200, width_px, cv2.LINE_AA)
    owners = cv2.warpAffine(writing.owners, matrix, size, flags=cv2.INTER_NEAREST)
    return replace(writing, ink=ink, owners=owners), paper


def _with_neighbours(writing: Writing, hand: Hand, rng: Generator) -> Writing:
    """A crop from a page takes in the edges of the characters beside it."""
    ink = writing.ink.copy()
    for _ in range(rng.integers(1, 4)):
        glyph = pen.draw(hand.paths(str(rng.integers(10)), rng), writing.side_px, writing.stroke_px)
        turns = rng.integers(4)
        glyph, frame = np.rot90(glyph, turns), np.rot90(ink, turns)
        rows = max(2, round(len(glyph) * rng.uniform(0.05, 0.25)))
        left = rng.integers(max(1, frame.shape[1] - glyph.shape[1]))
        window = frame[:rows, left : left + glyph.shape[1]]
        if not frame[: rows + round(0.1 * writing.side_px), left : left + glyph.shape[1]].any():
            window[:] = 0.9 * glyph[-rows:, : window.shape[1]]
    return replace(writing, ink=ink)


def _thresholded(photo: Pixels, inked: Mask) -> Pixels:
    """In black and white, as a scanner's app leaves it: each shade goes by the paper around it."""
    grey = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY).astype(np.float32)
    relief = grey / (blurred(grey, max(grey.shape) / 8) + 8)
    level = (np.median(relief[inked]) + np.median(relief[~inked])) / 2
    return cv2.merge([cv2.compare(relief, float(level), cv2.CMP_GT)] * 3)


def _page(writing: Writing, troubles: Collection[str], rng: Generator, *, blank: bool) -> Floats:
    shape = writing.ink.shape
    paper, dye = _colours(troubles, rng)
    grain = 0.05 * rng.random() ** 2 * clouds(shape, rng.uniform(1.5, 6), rng)
    photo = tinted(1 + grain, paper)
    strength = rng.uniform(0.3, 0.55) if "faint" in troubles else rng.uniform(0.8, 1.2)
    ink = (writing.ink * np.float32(strength / 255)).clip(0, 1)
    if rng.random() < 0.35:  # A pen runs dry, or a hand tires, on the way down a page.
        ink *= 1 - rng.uniform(0.2, 0.55) * surfaces.slope(shape, rng)
    if rng.random() < 0.25:  # Pencil, chalk and a dry marker leave the paper's grain bare.
        bare = clouds(shape, 1 + writing.stroke_px * rng.uniform(0.05, 0.3), rng).clip(0)
        ink *= (1 - rng.uniform(0.1, 0.45) * bare).clip(0)
    if "ruled" in troubles or "squared" in troubles:
        pitch_px = max(min(writing.side_px * rng.uniform(0.35, 2), min(shape) / 2.5), 9)
        width_px = pitch_px * rng.uniform(0.015, 0.05)
        lines = surfaces.ruling(shape, pitch_px, width_px, rng)
        if "squared" in troubles:
            lines = np.maximum(lines, surfaces.ruling(shape[::-1], pitch_px, width_px, rng).T)
        elif rng.random() < 0.15:  # Dotted paper.
            lines *= surfaces.ruling(shape[::-1], pitch_px, 2 * width_px, rng).T
        tint = np.array([(0.2, 0.4, 0.8), (0.25, 0.25, 0.25), dye])[rng.integers(3)]
        photo = painted(photo, lines * min(strength, 1) * (0.1 + 0.65 * rng.random() ** 1.5), tint)
    if "show-through" in troubles:
        back = np.roll(ink[:, ::-1], rng.integers(0, shape), (0, 1))
        back = np.maximum(back, np.roll(back, rng.integers(0, shape), (0, 1)))
        back = blurred(back, 0.7 + writing.stroke_px * rng.uniform(0.1, 0.5))
        photo = painted(photo, back * rng.uniform(0.08, 0.15 if blank else 0.35), dye)
    if "specks" in troubles:
        photo = painted(photo, surfaces.specks(shape, writing.side_px, rng), dye)
    return photo if blank else painted(photo, ink, dye)


def _colours(troubles: Collection[str], rng: Generator) -> tuple[surfaces.Colour, surfaces.Colour]:
    """Of the paper and of the pen."""
    if "light-on-dark" in troubles:
        dark = rng.uniform(0, 0.55) * rng.uniform(0.2, 1, 3)
        return dark, rng.uniform(0.8, 1) * np.array([1, 1, rng.uniform(0.4, 1)])
    paper = rng.uniform(0.5, 1) * rng.uniform(0.9, 1, 3)
    if "coloured" not in troubles:
        return paper, paper * _INKS[rng.integers(len(_INKS))]
    if rng.random() < 0.5:
        return paper, paper * rng.permutation([rng.uniform(0.5, 1), rng.uniform(0, 0.8), 0.1])
    paper *= rng.permutation([1, rng.uniform(0.6, 1), rng.uniform(0.3, 0.8)])
    return paper, paper * _INKS[rng.integers(2)]


def _exposed(photo: Floats, light: Floats, stroke_px: float, rng: Generator) -> Pixels:
    """What a camera makes of the scene: lit, soft, noisy, sharpened and compressed."""
    if rng.random() < 0.08:  # A scan or a drawing on a screen has none of that.
        return cv2.convertScaleAbs(photo.clip(0), alpha=255 * rng.uniform(1, 1.3))
    lit = cv2.multiply(photo, cv2.merge([light.astype(np.float32).clip(0.05)] * 3))
    soft = blurred(lit, rng.uniform(0.3, 0.6) + stroke_px * 0.3 * rng.random() ** 3)
    if rng.random() < 0.3:  # A tilted camera has one end of the page out of focus.
        hazy = blurred(soft, min(stroke_px, 3) * rng.uniform(0.3, 0.7))
        soft = painted(soft, surfaces.slope(light.shape, rng), hazy)
    noise = rng.uniform(0.002, 0.02) * clouds(light.shape, rng.uniform(1, 2), rng)
    pixels = cv2.convertScaleAbs((soft + cv2.merge([noise] * 3)).clip(0), alpha=255)
    halo = max(0, rng.uniform(-0.7, 0.7))
    pixels = cv2.addWeighted(pixels, 1 + halo, cv2.GaussianBlur(pixels, (0, 0), 1.5), -halo, 0)
    _, jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 96))])
    return cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
