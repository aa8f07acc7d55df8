"""Whether characters are stored transposed, judged by their likeness to printed ones."""

import string
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ocrsite.ml.arrays import Floats, Pixels

_SIDE_PX = 16
_MOST_PER_CLASS = 30
_LEAST_CLASSES = 3
_PRINTED = string.digits + string.ascii_uppercase + string.ascii_lowercase
# What the labels 0, 1, 2 and so on usually stand for.
_NUMBERINGS = (
    string.digits + string.ascii_uppercase,
    string.digits + "0",
    " " + string.digits,
    string.ascii_uppercase,
    " " + string.ascii_uppercase,
)


def likeness_to_print(images: Pixels, labels: NDArray[Any]) -> tuple[float, float]:
    """How much more each class resembles its own character than the others: as is, and transposed.

    Both stay near 0 for anything but digits and Latin letters, and for too few classes.
    """
    chosen = np.random.default_rng(0).permutation(len(labels))[:5000]
    texts = labels[chosen].astype(str)
    known = {*_PRINTED, *map(str, range(36))}
    classes = sorted(known.intersection(texts.tolist()))
    if len(classes) < _LEAST_CLASSES:
        return 0, 0
    members = (chosen[texts == name][:_MOST_PER_CLASS] for name in classes)
    means = np.array([np.mean([_standardised(images[i]) for i in rows], 0) for rows in members])
    return _likeness(means, classes), _likeness(means.transpose(0, 2, 1), classes)


def _likeness(means: Floats, classes: list[str]) -> float:
    scores = _unit(means) @ _printed().T
    scores -= scores.mean(axis=1, keepdims=True)
    totals = []
    for numbering in _NUMBERINGS:
        meant = (numbering[int(name) :][:1].strip() if name.isdigit() else name for name in classes)
        cases = ([_PRINTED.index(c) for c in one.upper() + one.lower()] for one in meant)
        totals.append(sum(row[own].max() for row, own in zip(scores, cases, strict=True) if own))
    return float(max(totals)) / len(classes)


@cache
def _printed() -> Floats:
    font = ImageFont.load_default(32)
    shapes = []
    for character in _PRINTED:
        canvas = Image.new("L", (48, 48))
        ImageDraw.Draw(canvas).text((24, 24), character, 255, font, anchor="mm", stroke_width=1)
        shapes.append(_standardised(np.asarray(canvas)))
    return _unit(np.array(shapes))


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
