"""The look of a model's training images, and bringing other images into it."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from pydantic import BaseModel

from ocrsite.ml.arrays import Floats, Pixels

SAMPLE_PIXELS = 160 * 28 * 28
FAINTEST_INK = 16
"""An image whose brightest pixel is no further than this above its paper is blank."""

_WORKING_SIDE_PX = 72
_WORKING_MARGIN_PX = 14


class Form(BaseModel, frozen=True):
    """Measured at training time and kept in the model file. Lengths are shares, not pixels.

    The defaults are the form that photos are given when they become a dataset.
    """

    height: int
    width: int
    reach: float = 0.75
    """How much of the image's height or width a character spans, whichever is more."""
    stretched: bool = False
    """Whether characters span that much both ways, whatever their shape."""
    centre: tuple[float, float] = (0.5, 0.5)
    centred_by_mass: bool = False
    """Whether a character's centre of mass lies at `centre` (y, x), or that of its box."""
    stroke: tuple[float, float] = (0.09, 0.14)
    """The usual range of stroke widths, as a share of the character's longer side."""
    paper: int = 0
    ink: int = 255

    # The extremes, past which something is not like a training image.
    palest_paper: int = 0
    faintest_ink: int = 128
    least_reach: float = 0.7
    most_reach: float = 1.0
    most_offset: float = 0.05
    most_aspect: float = 1.4
    most_length: float = 4.0
    """Of all a character's strokes together, in multiples of its longer side."""


@dataclass(frozen=True, eq=False)
class Looks:
    """For each image that is not blank: (N,) arrays, or (N, 2) as (y, x) in shares of the image."""

    paper: Floats
    ink: Floats
    span: Floats
    box_centre: Floats
    mass_centre: Floats
    aspect: Floats
    stroke: Floats
    length: Floats

    @classmethod
    def of(cls, images: Pixels) -> Self:
        paper, ink = _levels(images)
        inked = ink - paper > FAINTEST_INK
        paper, ink = paper[inked], ink[inked]
        cover = (images[inked] - paper[:, None, None]).clip(0) / (ink - paper)[:, None, None]
        marked = cover > 0.4
        rows, columns = (_extent(marked.any(axis), cover.sum(axis)) for axis in (2, 1))
        span, box_centre, mass_centre = np.stack([rows, columns], axis=2)
        size = span * images.shape[1:]
        padded = np.pad(cover, ((0, 0), (1, 1), (1, 1)))
        down, across = np.diff(padded[:, :, 1:], axis=1), np.diff(padded[:, 1:], axis=2)
        # A stroke's outline is twice its length, and its area is its length times its width.
        length = np.sqrt(down**2 + across**2).sum(axis=(1, 2)) / 2
        stroke = cover.sum(axis=(1, 2)) / length
        side, aspect = size.max(axis=1), size[:, 1] / size[:, 0]
        return cls(paper, ink, span, box_centre, mass_centre, aspect, stroke / side, length / side)


def measure_form(images: Pixels) -> Form:
    """The form of (N, H, W) training images, from a fixed sample of them."""
    count, height, width = images.shape
    sample_size = min(count, max(32, SAMPLE_PIXELS // (height * width)))
    looks = Looks.of(images[np.random.default_rng(0).choice(count, sample_size, replace=False)])
    if not len(looks.ink):
        return Form(height=height, width=width)
    reach = looks.span.max(axis=1)
    by_mass = looks.mass_centre.std(axis=0).sum() < looks.box_centre.std(axis=0).sum()
    centres = looks.mass_centre if by_mass else looks.box_centre
    centre = np.median(centres, axis=0)
    thin, thick = np.quantile(looks.stroke, (0.3, 0.7)).tolist()
    return Form(
        height=height,
        width=width,
        reach=float(np.median(reach)),
        stretched=bool(np.quantile(looks.span.min(axis=1) / reach, 0.05) > 0.88),
        centre=centre.tolist(),
        centred_by_mass=bool(by_mass),
        stroke=(thin, thick),
        paper=int(np.median(looks.paper)),
        ink=int(np.median(looks.ink)),
        palest_paper=int(looks.paper.max()),
        faintest_ink=int(looks.ink.min()),
        least_reach=float(reach.min()),
        most_reach=float(reach.max()),
        most_offset=float(np.abs(centres - centre).max()),
        most_aspect=float(np.quantile(looks.aspect, 0.98)),
        most_length=float(np.quantile(looks.length, 0.99)),
    )


def has_form(image: Pixels, form: Form) -> bool:
    """Whether an image, ink bright on black, could be one of those that `form` was measured on."""
    if image.shape != (form.height, form.width):
        return False
    looks = Looks.of(image[None])
    centre = looks.mass_centre if form.centred_by_mass else looks.box_centre
    # The form knows the extremes of a sample only, so each is given room.
    return bool(
        len(looks.ink)
        and looks.paper[0] <= 1.5 * form.palest_paper + 12
        and looks.ink[0] >= form.faintest_ink - 0.5 * (form.ink - form.faintest_ink) - 40
        and 0.7 * form.least_reach <= looks.span.max() <= 1.12 * form.most_reach
        and np.abs(centre - form.centre).max() <= 1.5 * form.most_offset + 0.04
    )


def conform(images: Pixels, form: Form) -> Pixels:
    """A dataset's images as a model of this form expects them; those of its size are untouched."""
    if images.shape[1:] == (form.height, form.width):
        return images
    fitted = np.empty((len(images), form.height, form.width), np.uint8)
    for index, (image, paper) in enumerate(zip(images, _levels(images)[0], strict=True)):
        fitted[index] = fit_character(np.maximum(image, int(paper)) - int(paper), form)
    return fitted


def fit_character(ink: Pixels, form: Form) -> Pixels:
    """One character of any size, bright on black, at the form's size, place and stroke width."""
    image = np.zeros((form.height, form.width), np.uint8)
    if ink.max() > FAINTEST_INK:
        shape = _restroke(_working_mask(ink), form.stroke)
        scales = form.reach * np.divide(image.shape, shape.shape)
        size = np.multiply(shape.shape, scales if form.stretched else scales.min())
        height, width = np.rint(size).clip(1)
        small = cv2.resize(shape, (int(width), int(height)), interpolation=cv2.INTER_AREA)
        top, left = _place(small, form)
        image[top : top + len(small), left : left + small.shape[1]] = small
    return cv2.convertScaleAbs(image, alpha=(form.ink - form.paper) / 255, beta=form.paper)


def _levels(images: Pixels) -> tuple[Floats, Floats]:
    """Each image's shade of paper and of ink."""
    pixels = images.shape[1] * images.shape[2]
    ordered = np.sort(images.reshape(-1, pixels), axis=1, kind="stable")
    return ordered[:, pixels // 5].astype(np.float32), ordered[:, -1].astype(np.float32)


def _extent(marked: np.ndarray, mass: Floats) -> Floats:
    """Along one axis, (3, N): the span of the marks, its middle, and the centre of mass."""
    count = marked.shape[1]
    start, end = marked.argmax(axis=1), count - marked[:, ::-1].argmax(axis=1)
    centre = (mass * (np.arange(count) + 0.5)).sum(axis=1) / mass.sum(axis=1)
    return np.array([end - start, (start + end) / 2, centre], np.float32) / count


def _working_mask(ink: Pixels) -> Pixels:
    """The character in black and white, large enough to change its strokes by part of a pixel."""
    left, top, width, height = cv2.boundingRect((ink > 0.3 * ink.max()).view(np.uint8))
    framed = cv2.copyMakeBorder(ink, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    crop = framed[top : top + height + 2, left : left + width + 2]
    scale = _WORKING_SIDE_PX / max(crop.shape)
    size = (max(1, round(crop.shape[1] * scale)), max(1, round(crop.shape[0] * scale)))
    large = cv2.resize(crop, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    # Shrinking dims a hairline but not a blot, so each pixel is judged against those near it.
    nearby = np.maximum(cv2.dilate(large, np.ones((7, 7), np.uint8)), 0.5 * large.max())
    mask = (large > 0.45 * nearby).view(np.uint8)
    return cv2.copyMakeBorder(mask, *[_WORKING_MARGIN_PX] * 4, cv2.BORDER_CONSTANT)


def _restroke(mask: Pixels, stroke: tuple[float, float]) -> Pixels:
    """The mask, cropped and from 0 to 255, with its stroke width brought into that range."""
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    length = sum(cv2.arcLength(outline, True) for outline in outlines) / 2
    width, side = cv2.countNonZero(mask) / (length + 1), max(cv2.boundingRect(mask)[2:])
    wanted = min(max(width / side, stroke[0]), stroke[1], 0.4)
    # Widening a stroke makes the whole character larger by as much.
    growth = (wanted * side - width) / (1 - wanted) / 2
    if growth > 0:
        soft = (growth + 1 - cv2.distanceTransform(1 - mask, cv2.DIST_L2, 5)).clip(0, 1)
    else:
        depth = cv2.distanceTransform(mask, cv2.DIST_L2, 5)
        # A part that is thin already keeps half its width.
        soft = (depth - np.minimum(-growth, cv2.dilate(depth, np.ones((7, 7))) / 2)).clip(0, 1)
    shape = cv2.convertScaleAbs(soft, alpha=255)
    left, top, width, height = cv2.boundingRect(shape)
    return shape[top : top + height, left : left + width]


def _place(small: Pixels, form: Form) -> tuple[int, int]:
    """Where its top left corner goes: centred as the form says, but never past the border."""
    middle = np.divide(small.shape, 2)
    if form.centred_by_mass and (moments := cv2.moments(small))["m00"]:
        middle = np.array([moments["m01"], moments["m10"]]) / moments["m00"] + 0.5
    frame = np.array([form.height, form.width])
    top, left = np.rint(form.centre * frame - middle).clip(0, frame - small.shape)
    return int(top), int(left)
