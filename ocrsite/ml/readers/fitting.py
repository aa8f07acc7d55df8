"""Bringing images of any size and polarity to one size, with bright ink on black."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np

from ocrsite.ml.arrays import Mask, Pixels
from ocrsite.ml.errors import InputError
from ocrsite.ml.images.decoding import decode
from ocrsite.ml.images.writing import clean_character
from ocrsite.ml.readers import limits
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.polarity import darkness_of_ink, has_dark_ink
from ocrsite.ml.readers.quick_decoding import decode_if_tiny, grey

MIXED_SIDE_PX = 32
_PHOTO_SIDE_PX = 768
_PLANNING_IMAGES = 200
_NEARLY_ALL = 0.9
_BATCH_IMAGES, _BATCH_BYTES = 512, 2**24


@dataclass(frozen=True)
class Plan:
    """What to do with each image. With `clean` as None, one over `MOST_SIDE_PX` is cleaned."""

    height: int
    width: int
    ink_is_dark: bool = False
    polarity_is_fixed: bool = False
    clean: bool | None = None
    usual_shape: tuple[int, ...] | None = None


def fit_image(content: bytes, height: int, width: int) -> Pixels:
    """One image file, as a dataset of that size holds it; raise `InputError` if it is unusable."""
    pixels = _decode(content)
    plan = Plan(height, width, _ink_is_dark([pixels]), usual_shape=(height, width))
    return _fit_one(pixels, plan)


def fit_files(
    files: Sequence[File], context: Context, *, as_they_are: bool = False
) -> tuple[Pixels, Mask]:
    """Every file's pixels, and which of them could be read; the others are noted as skipped."""
    plan = _plan(files, context, as_they_are)
    limits.require_pixels(len(files), plan.height, plan.width)
    images = np.zeros((len(files), plan.height, plan.width), np.uint8)
    is_read = np.zeros(len(files), bool)
    with ThreadPoolExecutor(4) as pool:
        for batch in _batches(files, context):
            # Tiny images are quickest on this thread, and photos on several.
            tiny = {index: decode_if_tiny(content) for index, content in batch.items()}
            usual = {i: p for i, p in tiny.items() if p is not None and _is_usual(p, plan)}
            if usual:
                images[list(usual)] = _fit_usual(np.stack(list(usual.values())), plan)
                is_read[list(usual)] = True
            slow = {
                index: pool.submit(_decode_and_fit, batch[index], plan)
                for index, pixels in tiny.items()
                if pixels is None and len(batch[index]) > 4096
            }
            for index in sorted(batch.keys() - usual.keys()):
                with context.skipping(files[index].name):
                    if index in slow:
                        images[index] = slow[index].result()
                    else:
                        pixels = tiny[index]
                        pixels = _decode(batch[index]) if pixels is None else pixels
                        images[index] = _fit_one(pixels, plan)
                    is_read[index] = True
                context.advance(len(batch[index]))
            context.advance(sum(len(batch[index]) for index in usual))
    return images, is_read


def resized(images: Pixels, height: int, width: int) -> Pixels:
    """Images (N, H, W) with bright ink, scaled to fit that size in their own shape, on black."""
    if images.shape[1:] == (height, width):
        return images
    scale = min(height / images.shape[1], width / images.shape[2])
    rows, columns = (max(1, round(side * scale)) for side in images.shape[1:])
    top, left = (height - rows) // 2, (width - columns) // 2
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    result = np.zeros((len(images), height, width), np.uint8)
    for image, place in zip(images, result[:, top:, left:], strict=True):
        place[:rows, :columns] = cv2.resize(image, (columns, rows), interpolation=method)
    return result


def cleaned(pixels: Pixels, height: int, width: int) -> Pixels:
    """A photo of one character, cleaned, cropped and centred."""
    return resized(clean_character(pixels, side_px=min(height, width))[None], height, width)[0]


def note_polarity(ink_is_dark: bool, context: Context) -> None:
    context.chosen["invert"] = ink_is_dark
    if ink_is_dark and context.options.invert is None:
        context.assume("The ink is darker than the paper, so the images were inverted.")


def _plan(files: Sequence[File], context: Context, as_they_are: bool) -> Plan:
    """Go by files from all over the list; the few that are unlike them are made to fit."""
    options = context.options
    sample = list(_sample(files))
    small = [pixels for pixels in sample if not _is_large(pixels)]
    clean = options.clean
    if clean is None and not as_they_are:
        photos = len(sample) - len(small) + sum(map(_is_on_tinted_paper, small))
        clean = True if photos > len(sample) / 2 else None
    context.chosen["clean"] = bool(clean)
    if clean:
        side = options.size or MIXED_SIDE_PX
        context.assume(f"Each picture was cleaned, cropped and centred in {side}×{side} pixels.")
        return Plan(side, side, clean=True)

    shapes = Counter(pixels.shape[:2] for pixels in small).most_common(1)
    usual_shape = next((shape for shape, n in shapes if n >= _NEARLY_ALL * len(small)), None)
    height, width = (options.size,) * 2 if options.size else usual_shape or (MIXED_SIDE_PX,) * 2
    if not usual_shape:
        context.assume(f"The images differ in size, so each was fitted into {width}×{height}.")
    ink_is_dark = options.invert
    if ink_is_dark is None:
        ink_is_dark = not as_they_are and _ink_is_dark(small or sample)
    note_polarity(ink_is_dark, context)
    is_fixed = as_they_are or options.invert is not None
    return Plan(height, width, ink_is_dark, is_fixed, clean, usual_shape)


def _sample(files: Sequence[File]) -> Iterator[Pixels]:
    """Decode files in a fixed, shuffled order, until there are enough or they prove to be large."""
    large = 0
    for count, index in enumerate(np.random.default_rng(0).permutation(len(files)).tolist()):
        if count == _PLANNING_IMAGES or large >= max(8, _NEARLY_ALL * count):
            return
        try:
            pixels = _decode(_content(files[index]), limits.MOST_SIDE_PX + 1)
        except InputError:
            continue  # It is listed when its turn comes.
        large += _is_large(pixels)
        yield pixels


def _batches(files: Sequence[File], context: Context) -> Iterator[dict[int, bytes]]:
    batch: dict[int, bytes] = {}
    size = 0
    for index, file in enumerate(files):
        try:
            batch[index] = _content(file)
        except InputError as error:
            context.skip(file.name, str(error))
        size += file.size
        if len(batch) == _BATCH_IMAGES or size > _BATCH_BYTES:
            yield batch
            batch, size = {}, 0
    yield batch


def _content(file: File) -> bytes:
    if file.size > limits.MOST_IMAGE_FILE_BYTES:
        raise InputError(f"This is over the limit of {limits.MOST_IMAGE_FILE_BYTES >> 20} MiB.")
    return file.read()


def _decode(content: bytes, most_side_px: int = _PHOTO_SIDE_PX) -> Pixels:
    tiny = decode_if_tiny(content)
    return decode(content, most_side_px=most_side_px) if tiny is None else tiny


def _decode_and_fit(content: bytes, plan: Plan) -> Pixels:
    return _fit_one(_decode(content), plan)


def _is_large(pixels: Pixels) -> bool:
    return max(pixels.shape[:2]) > limits.MOST_SIDE_PX


def _is_on_tinted_paper(pixels: Pixels) -> bool:
    """Whether a small image is a photo all the same: a thin, dark mark with wide, grey margins."""
    if min(pixels.shape[:2]) < 48:
        return False
    darkest, ink, paper = np.percentile(grey(pixels), (0.2, 12, 50))
    return bool(paper < 225 and paper - darkest > 30 and ink > (darkest + paper) / 2)


def _is_usual(pixels: Pixels, plan: Plan) -> bool:
    return pixels.shape[:2] == plan.usual_shape


def _ink_is_dark(images: Sequence[Pixels]) -> bool:
    return sum(float(darkness_of_ink(grey(pixels)[None])[0]) for pixels in images) > 0


def _fit_one(pixels: Pixels, plan: Plan) -> Pixels:
    if plan.clean or (plan.clean is None and _is_large(pixels)):
        return cleaned(pixels, plan.height, plan.width)
    if _is_usual(pixels, plan):
        return _fit_usual(grey(pixels)[None], plan)[0]
    # The padding is black, so the paper has to be.
    bright = _brightened(grey(pixels)[None], plan)[0]
    stretched = cv2.normalize(bright, np.empty_like(bright), 0, 255, cv2.NORM_MINMAX)
    return resized(np.asarray(stretched, np.uint8)[None], plan.height, plan.width)[0]


def _fit_usual(images: Pixels, plan: Plan) -> Pixels:
    return resized(_brightened(images, plan), plan.height, plan.width)


def _brightened(images: Pixels, plan: Plan) -> Pixels:
    if plan.polarity_is_fixed:
        return ~images if plan.ink_is_dark else images
    return np.where(has_dark_ink(images, usually=plan.ink_is_dark)[:, None, None], ~images, images)
