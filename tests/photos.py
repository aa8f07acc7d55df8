"""Generated photos, and the built-in model to read them with."""

import io
from functools import cache

import numpy as np
from PIL import Image

from ocrsite.ml import load_model
from ocrsite.ml.synthetic.scenes import photograph


@cache
def digits():
    return load_model("digits")


def scene(text, *troubles, seed=0, frame_px=400):
    return photograph(text, troubles, np.random.default_rng(seed), frame_px=frame_px).photo


def saved(pixels, kind="JPEG", **options):
    buffer = io.BytesIO()
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def with_place(pixels):
    """A JPEG that tells where it was taken."""
    exif = Image.Exif()
    exif.get_ifd(0x8825).update({1: "N", 2: (60.0, 10.0, 0.0), 18: "Somewhere private"})
    return saved(pixels, exif=exif)
