"""Whether characters are stored transposed, judged by their likeness to known ones."""

import string
from collections.abc import Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ocrsite.ml.arrays import Floats, Pixels
from ocrsite.ml.readers.findings import Part
from ocrsite.ml.sample import SAMPLE_PATH

_SIDE_PX = 16
_MOST_JUDGED = 3000
_MOST_PER_CLASS = 30
# Shapes under labels that mean nothing seldom pass 3; ten digits in any style reach 5 or more.
_BEYOND_CHANCE = 3.5
_CHARACTERS = string.digits + string.ascii_uppercase + string.ascii_lowercase
# What the labels 0, 1, 2 and so on usually stand for.
_NUMBERINGS = (
    string.digits + string.ascii_uppercase,
    string.digits + "0",
    " " + string.digits,
    string.ascii_uppercase,
    " " + string.ascii_uppercase,
)


def looks_transposed(parts: Sequence[Part]) -> bool | None:
    """None if the pictures do not tell, as for any script but digits and Latin letters."""
    rng = np.random.default_rng(0)
    each = _MOST_JUDGED // len(parts) + 1
    samples = [(part, rng.permutation(len(part))[:each]) for part in parts]
    images = np.concatenate([part.images[rows] for part, rows in samples])
    labels = np.concatenate([part.labels[rows].astype(str) for part, rows in samples])
    classes = sorted({*_CHARACTERS, *map(str, range(36))}.intersection(labels.tolist()))
    if not classes:
        return None
    means = _means(images, labels, classes)
    upright, transposed = _evidence(means, classes), _evidence(means.transpose(0, 2, 1), classes)
    return transposed > upright if max(upright, transposed) > _BEYOND_CHANCE else None


def _evidence(means: Floats, classes: list[str]) -> float:
    """How highly each class ranks its own character among all: in deviations above chance."""
    known = _known_shapes()
    usual = known.mean(axis=0)
    likeness = _unit(_unit(means) - usual) @ _unit(known - usual).T
    ranks = ((-likeness).argsort().argsort() + 1) / len(_CHARACTERS)
    totals = []
    for numbering in _NUMBERINGS:
        meant = (numbering[int(name) :][:1].strip() if name.isdigit() else name for name in classes)
        cases = ([_CHARACTERS.index(c) for c in {*one.upper(), *one.lower()}] for one in meant)
        chances = [row[own].min() * len(own) for row, own in zip(ranks, cases, strict=True) if own]
        # By chance, each of these terms has a mean of 0 and a deviation of 1.
        totals.append(np.sum(-np.log(chances) - 1))
    return float(max(totals) / np.sqrt(len(classes)))


def _means(images: Pixels, labels: NDArray[Any], classes: Sequence[object]) -> Floats:
    members = (images[np.flatnonzero(labels == name)[:_MOST_PER_CLASS]] for name in classes)
    return np.array([np.mean(list(map(_standardised, alike)), axis=0) for alike in members])


@cache
def _known_shapes() -> Floats:
    """Printed characters, with the digits half-way to handwritten ones."""
    font = ImageFont.load_default(32)
    printed = []
    for character in _CHARACTERS:
        canvas = Image.new("L", (48, 48))
        ImageDraw.Draw(canvas).text((24, 24), character, 255, font, anchor="mm", stroke_width=1)
        printed.append(_standardised(np.asarray(canvas)))
    shapes = _unit(np.array(printed))
    with np.load(SAMPLE_PATH) as sample:
        shapes[:10] += _unit(_means(sample["x_test"], sample["y_test"], range(10)))
    return _unit(shapes)


def _standardised(image: Pixels) -> Floats:
    """The ink, centred and scaled by its spread, in its own proportions."""
    ink = (image - image.mean()).clip(0).astype(np.float32)
    moments = cv2.moments(ink)
    mass = max(moments["m00"], 1e-6)
    spread = max(np.sqrt(max(moments["mu20"], moments["mu02"]) / mass), 1)
    scale = 2 * _SIDE_PX / (4.5 * spread)
    centre = np.array([moments["m10"], moments["m01"]]) / mass
    matrix = np.column_stack([np.eye(2) * scale, _SIDE_PX - 0.5 - centre * scale])
    large = cv2.warpAffine(ink, matrix, (2 * _SIDE_PX, 2 * _SIDE_PX))
    return np.asarray(cv2.pyrDown(large), np.float32)


def _unit(shapes: Floats) -> Floats:
    rows = shapes.reshape(len(shapes), -1)
    rows = rows - rows.mean(axis=1, keepdims=True)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6)
