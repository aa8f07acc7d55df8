"""The recipe of the built-in `digits`: MNIST, and what MNIST lacks to read photos.

To MNIST's training images it adds each of them redrawn by another pen, the ways of writing a digit
that are rare in it (European ones, crossed sevens), type, and marks that are no digit.
"""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.errors import InputError
from ocrsite.ml.families import find_recipe
from ocrsite.ml.form import Form, fit_character, measure_form
from ocrsite.ml.model import TrainedModel
from ocrsite.ml.progress import Monitor
from ocrsite.ml.splits import set_aside
from ocrsite.ml.synthetic import pen
from ocrsite.ml.synthetic.page import Hand, clouds, pressed, write
from ocrsite.ml.training import train

DIGITS = "0123456789"
SETTINGS = {"maps": (32, 64, 96, 128), "pools": (1, 2, 2, 1), "hidden": 128, "variation": 0.9}
EPOCHS = 5

# For each MNIST image, this many of each kind are made.
_WRITTEN, _PRINTED, _NO_DIGIT = 0.7, 0.04, 0.16
_VALIDATION = 0.03
_LABELS_OF_NO_DIGIT = 3


def train_digits(
    lessons: Dataset, mnist: Dataset, monitor: Monitor, epochs: float = EPOCHS
) -> TrainedModel:
    """Fit `lessons`, from `enlarged(mnist)`. The model's record names the real images alone."""
    recipe = replace(
        find_recipe("cnn").with_settings({**SETTINGS, "epochs": epochs}), name="digits"
    )
    real = mnist.take(np.flatnonzero(mnist.split != Split.TEST))
    model = train(lessons, recipe, monitor=monitor)
    return replace(model, form=measure_form(real.images), seen=np.unique(real.hashes))


def enlarged(mnist: Dataset) -> Dataset:
    if mnist.classes != tuple(DIGITS):
        raise InputError("`digits` is trained on MNIST, whose classes are 0 to 9.")
    real = mnist.take(np.flatnonzero(mnist.split != Split.TEST))
    form, rng = measure_form(real.images), np.random.default_rng(0)
    held = set_aside(real.labels, real.hashes, _VALIDATION)
    redrawn = [_photographed(_redrawn(image, rng), form, rng) for image in real.images]
    invented, labels = zip(*_invented(len(real), form, rng), strict=True)
    split = np.where(held, Split.VALIDATION, Split.TRAIN)
    return Dataset(
        np.concatenate([real.images, redrawn, invented]),
        np.concatenate([real.labels, real.labels, labels]),
        np.concatenate([split, split, [Split.TRAIN] * len(labels)]).astype(np.uint8),
        mnist.classes,
    )


def _invented(count: int, form: Form, rng: Generator) -> Iterator[tuple[Pixels, int]]:
    for digit in rng.integers(10, size=round(count * _WRITTEN)).tolist():
        width = _widening(rng)
        paths = [path * (width, 1) for path in pen.written(DIGITS[digit], rng)]
        yield _photographed(_drawn(paths, rng), form, rng), digit
    for digit in rng.integers(10, size=round(count * _PRINTED)).tolist():
        yield _photographed(pen.printed(DIGITS[digit], rng.uniform(14, 50), rng), form, rng), digit
    # Under labels drawn by lot, the best answer is that every digit is as likely as the next. So
    # the network learns to be unsure of these, with no eleventh class (Hendrycks et al. 2019).
    for _ in range(round(count * _NO_DIGIT)):
        image = _photographed(_no_digit(rng), form, rng)
        yield from ((image, digit) for digit in rng.permutation(10)[:_LABELS_OF_NO_DIGIT].tolist())


def _redrawn(image: Pixels, rng: Generator) -> Pixels:
    """The same hand with another pen; a blot, which has no path to trace, is only stretched."""
    width = _widening(rng)
    if paths := pen.traced(image):
        return _drawn(pen.distorted([path * (width, 1) for path in paths], rng, 0.7), rng)
    return cv2.resize(image, None, fx=2 * width, fy=2)


def _widening(rng: Generator) -> float:
    """Hands differ in width, and people squeeze or stretch their crops to make them square."""
    return float(np.exp(rng.normal(0, 0.13 if rng.random() < 0.75 else 0.3)).clip(0.55, 1.7))


def _no_digit(rng: Generator) -> Pixels:
    match rng.integers(10):
        case 0 | 1 | 2 | 3:
            run = "".join(rng.choice(list(DIGITS), rng.choice([2, 2, 2, 2, 3])))
            return write([run], rng.uniform(100, 200), Hand(), {"touching"}, rng).ink
        case 4 | 5 | 6:
            return _drawn(pen.scribble(rng), rng)
        case 7:
            sideways = rng.choice([-90, 90]) + rng.normal(0, 8)
            return _drawn(pen.turned(pen.written(rng.choice(list("11135789")), rng), sideways), rng)
        case 8:
            return _drawn(pen.written(rng.choice(list("αΞEHWXL+<")), rng), rng)
    blot = np.zeros((40, 40), np.uint8)
    return cv2.fillPoly(blot, [cv2.convexHull(rng.integers(0, 40, (12, 2), np.int32))], 255)


def _drawn(paths: pen.Paths, rng: Generator) -> Pixels:
    side_px = 14 * 4.5 ** rng.random()
    stroke_px = max(side_px * 0.03 * 7.5 ** rng.random(), rng.uniform(1, 1.7))
    if rng.random() < 0.08:  # Gone over a second time.
        slip = 0.03 * np.ptp(np.vstack(paths), axis=0).max()
        paths = [*paths, *(path + rng.normal(0, slip, 2) for path in paths)]
    return pressed(pen.draw(paths, side_px, stroke_px), stroke_px, rng.random() < 0.12, rng)


def _photographed(glyph: Pixels, form: Form, rng: Generator) -> Pixels:
    """The glyph as the photo pipeline might hand it over: soft, perhaps with a stub of line."""
    glyph = cv2.GaussianBlur(np.pad(glyph, 3), (5, 5), rng.uniform(0.3, 0.8))
    if rng.random() < 0.2:  # Paper's grain and a small photo's blocks leave the edges ragged.
        grain = 1 + 0.18 * clouds(glyph.shape, max(glyph.shape) / rng.uniform(6, 16), rng)
        glyph = cv2.convertScaleAbs(glyph * grain)
    if rng.random() < 0.1:
        middle = rng.choice(np.argwhere(glyph > glyph.max() / 2))[::-1]
        reach = rng.permutation([max(glyph.shape) * rng.uniform(0.04, 0.14), 0])
        cv2.polylines(glyph, [np.int32([middle - reach, middle + reach])], False, int(glyph.max()))
    thinnest = rng.uniform(0.08, 0.13)
    return fit_character(glyph, form.model_copy(update={"stroke": (thinnest, thinnest + 0.04)}))
