"""Image files to upright 8-bit pixels, and pixels back to files that carry no metadata."""

import io
import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np
from pi_heif import register_heif_opener
from PIL import Image, ImageOps, UnidentifiedImageError

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.errors import InputError

MOST_MEGAPIXELS = 250
MOST_FILE_BYTES = 256 * 2**20
MOST_STORED_SIDE_PX = 4096
MOST_LOSSLESS_PIXELS = 512 * 512
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".heic", ".heif", ".avif", ".webp", ".tif", ".tiff"}
    | {".bmp", ".gif", ".pbm", ".pgm", ".ppm"}
)
"""What image files are usually called. Decoding goes by a file's content alone."""

_FORMATS = ("PNG", "JPEG", "HEIF", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)
_WHITE_LEVELS = (1, 255, 4095, 65535)

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow refuses an image of twice this many pixels from its header, and warns of one in between.
Image.MAX_IMAGE_PIXELS = MOST_MEGAPIXELS * 1_000_000 // 2
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def decode(content: bytes, *, most_side_px: int | None = None, grey: bool = False) -> Pixels:
    """A file's first frame, upright and opaque: (H, W) if it is grey or `grey`, else (H, W, 3) RGB.

    A larger image is shrunk to `most_side_px`, which for a JPEG also saves most of the decoding.
    Raise `InputError` for a file that is no image, is damaged or is too large.
    """
    with _opened(content) as image:
        if most_side_px and (scale := most_side_px / max(image.size)) < 1:
            wanted = (math.ceil(image.width * scale), math.ceil(image.height * scale))
            image.draft(None, wanted)
        ImageOps.exif_transpose(image, in_place=True)
        plain = _opaque(_eight_bit(image))
        if grey and plain.mode != "L":
            plain = plain.convert("L")
        if most_side_px and (factor := max(plain.size) // most_side_px) > 1:
            plain = plain.reduce(factor)
        pixels = np.asarray(plain)
    return shrink(pixels, most_side_px) if most_side_px else pixels


def require_file_bytes(size: int, most: int = MOST_FILE_BYTES) -> None:
    if size > most:
        raise InputError(f"This file is over the limit of {most // 2**20} MiB for a photo.")


def shrink(pixels: Pixels, most_side_px: int) -> Pixels:
    """The image with its longer side at most that long."""
    height, width = pixels.shape[:2]
    scale = most_side_px / max(height, width)
    if scale >= 1:
        return pixels
    return resized(pixels, max(1, round(width * scale)), max(1, round(height * scale)))


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    """Halving and then interpolating averages as well as `INTER_AREA`, and much sooner."""
    while pixels.shape[1] > 1.7 * width and pixels.shape[0] > 1.7 * height:
        even = pixels[: len(pixels) & ~1, : pixels.shape[1] & ~1]
        pixels = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    method = cv2.INTER_CUBIC if width > 1.2 * pixels.shape[1] else cv2.INTER_LINEAR
    return cv2.resize(pixels, (width, height), interpolation=method)


def encode(pixels: Pixels) -> tuple[bytes, str]:
    """A file of these pixels alone, and its suffix: PNG if they are few, else a fine JPEG."""
    buffer = io.BytesIO()
    if pixels.shape[0] * pixels.shape[1] <= MOST_LOSSLESS_PIXELS:
        Image.fromarray(pixels).save(buffer, "PNG", compress_level=1)
        return buffer.getvalue(), ".png"
    Image.fromarray(pixels).save(buffer, "JPEG", quality=92)
    return buffer.getvalue(), ".jpg"


def without_metadata(content: bytes) -> tuple[bytes, str]:
    """A photo as it may be stored, and its suffix: upright, with no place, device or owner."""
    return encode(decode(content, most_side_px=MOST_STORED_SIDE_PX))


@contextmanager
def _opened(content: bytes) -> Iterator[Image.Image]:
    if not content:
        raise InputError("This file is empty.")
    try:
        yield Image.open(io.BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise InputError(
            f"This image is over the limit of {MOST_MEGAPIXELS} megapixels."
        ) from error
    except UnidentifiedImageError as error:
        raise InputError("This is not a JPEG, PNG, HEIC, WebP, TIFF, BMP or GIF image.") from error
    except _DAMAGE as error:
        raise InputError("This image is damaged or cut short.") from error


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scale deep grey levels down, where Pillow's own conversion would clip them."""
    if not image.mode.startswith(("I", "F")):
        return image
    levels = np.asarray(image)
    # Scanners and scripts put 8 or 12 bits into 16-bit files, and 0 to 1 into floating-point ones.
    brightest = float(np.nanmax(levels))
    white = next((level for level in _WHITE_LEVELS if brightest <= level), brightest)
    scaled = np.nan_to_num(levels.astype(np.float32), copy=False).clip(0) * (255 / white)
    result = Image.fromarray(np.rint(scaled).astype(np.uint8))
    if "transparency" in image.info:
        result.putalpha(Image.fromarray(levels != image.info["transparency"]).convert("L"))
    return result


def _opaque(image: Image.Image) -> Image.Image:
    """The image as L or RGB, with anything transparent filled in."""
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if not image.has_transparency_data:
        return image if image.mode == mode else image.convert(mode)
    layer = image.convert(f"{mode}A")
    result = Image.new(mode, layer.size, _backdrop(layer))
    result.paste(layer, mask=layer)
    return result


def _backdrop(layer: Image.Image) -> str:
    """Paper is continued in its own shade; bare strokes get whichever of black and white shows."""
    small = np.asarray(layer.reduce(max(1, max(layer.size) // 512)).convert("LA"))
    shade, alpha = small[..., 0], small[..., 1]
    seen = shade[alpha >= alpha.max() / 2]
    usual = int(np.median(seen))
    if seen.size > shade.size / 2 and np.ptp(seen) > 48:
        return f"rgb({usual},{usual},{usual})"
    return "black" if usual > 160 else "white"
