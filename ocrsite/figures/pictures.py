"""Small images inside a page: no request each, and no address to guard."""

import base64
import io

import numpy as np
from PIL import Image

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.exhibits import Pictures

NEGATIVE_RGB = np.array([230, 159, 0])
POSITIVE_RGB = np.array([86, 180, 233])


def data_uri(pixels: Pixels) -> str:
    """One grey (H, W) or colour (H, W, 3) image as the `src` of an `<img>`."""
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def picture_uris(pictures: Pictures) -> list[str]:
    """Each picture at full contrast: grey or, if signed, orange below zero and blue above."""
    reach = np.abs(pictures.images).max(axis=(1, 2), keepdims=True, initial=1e-12)
    unit = pictures.images / reach
    if pictures.signed:
        shades = np.abs(unit)[..., None] * np.where(unit[..., None] < 0, NEGATIVE_RGB, POSITIVE_RGB)
    else:
        shades = unit.clip(0) * 255
    return [data_uri(image) for image in shades.round().astype(np.uint8)]
