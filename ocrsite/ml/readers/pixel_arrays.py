"""From arrays in any shape and range of values to upright images with bright ink on black."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import limits
from ocrsite.ml.readers.buffers import blocks
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.findings import Part
from ocrsite.ml.readers.fitting import MIXED_SIDE_PX, cleaned, note_polarity, resized
from ocrsite.ml.readers.options import AmbiguityError
from ocrsite.ml.readers.orientation import looks_transposed
from ocrsite.ml.readers.polarity import darkness_of_ink
from ocrsite.ml.readers.split_names import words

_MOST_JUDGED = 500
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)

Span = tuple[float, float]


def shaped(part: Part, context: Context) -> Part:
    """The part with images (N, H, W), or (N, H, W, 3) in colour."""
    images = part.images
    if images.ndim == 4 and images.shape[1] in (1, 3) and images.shape[3] > 4:
        images = np.moveaxis(images, 1, 3)
    if images.ndim == 4:
        if images.shape[3] not in (1, 3, 4):
            raise InputError(f"An array of shape {part.images.shape} is not a list of images.")
        images = images[..., 0] if images.shape[3] == 1 else images[..., :3]
    if images.ndim == 3 and 1 in images.shape[1:]:
        images = images.reshape(len(images), -1)
    if images.ndim == 2:
        images = images.reshape(len(images), -1, _width(images, context))
    return replace(part, images=images)


def fit_parts(parts: list[Part], context: Context, *, as_they_are: bool) -> None:
    """Replace each part with one of finished images, so that the old ones are freed one by one."""
    spans = [_levels(*_range(part.images)) for part in parts]
    for index, part in enumerate(parts):
        if part.images.dtype != np.uint8 or not part.is_fitted:
            part = replace(part, images=_bytes(part.images, *_shared(spans[index], spans), context))
        parts[index] = replace(part, images=_bright(part, context, as_they_are))
    is_mixed = len({part.images.shape[1:] for part in parts}) > 1
    for index, transpose in enumerate(_transpositions(parts, context)):
        context.chosen["transpose"] = transpose
        images = parts[index].images.transpose(0, 2, 1) if transpose else parts[index].images
        parts[index] = replace(parts[index], images=_sized(images, is_mixed, context))


def _width(rows: NDArray[Any], context: Context) -> int:
    """The width at which each pixel is most like the one below it, unless the images are square."""
    count = rows.shape[1]
    width = context.options.width
    if width and count % width:
        raise InputError(f"Rows of {count:,} pixels cannot be images {width} wide.")
    if not width and math.isqrt(count) ** 2 == count:
        return math.isqrt(count)
    widths = [w for w in range(4, min(count // 4, 512) + 1) if count % w == 0]
    if not width and not widths:
        raise InputError(f"Rows of {count:,} values fit no image size. Check the label column.")
    context.choices["width"] = {str(w): f"{w}×{count // w}" for w in widths}
    if not width:
        sample = np.nan_to_num(_some(rows).astype(np.float32)).clip(-1e9, 1e9)
        gaps = [np.abs(sample[:, w:] - sample[:, :-w]).mean() for w in widths]
        close = [w for w, gap in zip(widths, gaps, strict=True) if gap <= 1.1 * min(gaps)]
        if len(close) > 1:
            choices = {str(w): f"{w}×{count // w}" for w in close}
            raise AmbiguityError(f"How wide are these images of {count} pixels?", "width", choices)
        (width,) = close
        context.assume(f"Each row of {count:,} pixels was read as {width}×{count // width}.")
    context.chosen["width"] = width
    return width


def _range(images: NDArray[Any]) -> Span:
    if images.dtype.kind != "f":
        return float(images.min()), float(images.max())
    finite = (np.nan_to_num(images[rows], posinf=0, neginf=0) for rows in blocks(images))
    lows, highs = zip(*((float(block.min()), float(block.max())) for block in finite), strict=True)
    return max(min(lows), -1e30), min(max(highs), 1e30)


def _levels(low: float, high: float) -> Span:
    """The values that stand for black and for white."""
    if low >= 0 and 100 < high <= 255:
        return 0, 255
    # Resampling overshoots a little.
    if low >= -0.25 and 0.5 < high <= 1.25:
        return 0, 1
    low = min(low, 0)
    return low, high if high > low else low + 1


def _shared(own: Span, spans: list[Span]) -> Span:
    """A test file need not reach the extremes that the training file does."""
    alike = [own, *(span for span in spans if own[1] / 2 <= span[1] <= 2 * own[1])]
    return min(black for black, _ in alike), max(white for _, white in alike)


def _bytes(images: NDArray[Any], black: float, white: float, context: Context) -> Pixels:
    if images.dtype == np.uint8 and images.ndim == 3 and (black, white) == (0, 255):
        return images
    if (black, white) != (0, 255):
        context.assume(f"Values from {black:.4g} to {white:.4g} were scaled to 0–255.")
    limits.require_pixels(*images.shape[:3])
    result = np.empty(images.shape[:3], np.uint8)
    for rows in blocks(images):
        block = np.nan_to_num(images[rows].astype(np.float64), nan=black).clip(black, white)
        block = block @ _LUMA if block.ndim == 4 else block
        result[rows] = np.rint((block - black) * (255 / (white - black))).clip(0, 255)
    return result


def _bright(part: Part, context: Context, as_they_are: bool) -> Pixels:
    ink_is_dark = context.options.invert
    if ink_is_dark is None:
        ink_is_dark = not as_they_are and bool(darkness_of_ink(_some(part.images)).sum() > 0)
    note_polarity(ink_is_dark, context)
    if not ink_is_dark:
        return part.images
    return np.invert(part.images, out=part.images if part.images.flags.writeable else None)


def _transpositions(parts: list[Part], context: Context) -> list[bool]:
    """EMNIST stores its images column by column, and so does much that passed through MATLAB.

    The pictures outweigh the name, since copies of EMNIST are often renamed or already mended.
    Parts of one size are judged together, so that a test file is never turned alone.
    """
    if context.options.transpose is not None:
        return [context.options.transpose] * len(parts)
    verdicts = {}
    for shape in {part.images.shape[1:] for part in parts if not part.is_fitted}:
        alike = [part for part in parts if part.images.shape[1:] == shape]
        verdict = looks_transposed(alike)
        verdicts[shape] = "emnist" in words(alike[0].name) if verdict is None else verdict
    if any(verdicts.values()):
        context.assume("The images are stored column by column, so they were transposed.")
    return [verdicts.get(part.images.shape[1:], False) for part in parts]


def _sized(images: Pixels, is_mixed: bool, context: Context) -> Pixels:
    is_large = max(images.shape[1:]) > limits.MOST_SIDE_PX
    clean = is_large if context.options.clean is None else context.options.clean
    context.chosen["clean"] = clean
    side = context.options.size or (MIXED_SIDE_PX if is_mixed or is_large or clean else None)
    if side is None:
        return images
    limits.require_pixels(len(images), side, side)
    if not clean:
        return resized(images, side, side)
    context.assume(f"Each picture was cleaned, cropped and centred in {side}×{side} pixels.")
    return np.stack([_cleaned_or_blank(image, side) for image in images])


def _cleaned_or_blank(image: Pixels, side: int) -> Pixels:
    try:
        return cleaned(np.ascontiguousarray(image), side, side)
    except InputError:
        return np.zeros((side, side), np.uint8)


def _some(values: NDArray[Any] | Sequence[Any]) -> Any:
    return values[:: len(values) // _MOST_JUDGED + 1]
