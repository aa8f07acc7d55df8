"""Small generated datasets, so that tests need no data from outside."""

import io
import zipfile

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ocrsite.ml.dataset import Dataset, Split


def glyph(character, rng, side_px=20):
    """One character, bright on black, with its own size, place, slant and grain."""
    canvas = Image.new("L", (64, 64))
    font = ImageFont.load_default(int(rng.integers(46, 58)))
    centre = tuple(32 + rng.uniform(-3, 3, 2))
    ImageDraw.Draw(canvas).text(centre, character, 255, font, anchor="mm", stroke_width=1)
    turned = canvas.rotate(rng.uniform(-10, 10), Image.Resampling.BILINEAR)
    pixels = np.asarray(turned.resize((side_px, side_px), Image.Resampling.BOX))
    return (pixels * rng.uniform(0.85, 1, pixels.shape)).astype(np.uint8)


def glyph_dataset(classes="AB47", per_class=40, side_px=20, seed=0):
    """Classes in turn, with the last quarter of the images as the test split."""
    rng = np.random.default_rng(seed)
    labels = np.tile(np.arange(len(classes)), per_class)
    images = np.stack([glyph(classes[label], rng, side_px) for label in labels])
    is_test = np.arange(len(labels)) >= len(classes) * (per_class - per_class // 4)
    split = np.where(is_test, Split.TEST, Split.TRAIN).astype(np.uint8)
    return Dataset(images, labels, split, tuple(classes))


def png(pixels):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG")
    return buffer.getvalue()


def folder_zip(dataset):
    """The dataset as a zip with a folder per class."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for index, (image, label) in enumerate(zip(dataset.images, dataset.labels, strict=True)):
            archive.writestr(f"{dataset.classes[label]}/{index}.png", png(image))
    return buffer.getvalue()
