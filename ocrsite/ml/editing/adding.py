"""Adding images to a dataset."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Hashes, Integers, Pixels
from ocrsite.ml.dataset import Dataset, Split, image_hashes
from ocrsite.ml.editing.edits import class_name
from ocrsite.ml.errors import InputError
from ocrsite.ml.evaluation import match_classes
from ocrsite.ml.form import Form, conform, fit_character, measure_form
from ocrsite.ml.images.decoding import decode
from ocrsite.ml.readers.class_names import in_class_order
from ocrsite.ml.readers.fitting import cleaned, fit_image
from ocrsite.ml.readers.limits import MOST_SIDE_PX
from ocrsite.ml.splits import set_aside

PHOTO_SIDE_PX = 768


def image_for(form: Form, content: bytes) -> Pixels:
    """An image file as a dataset of that form would hold it; raise `InputError` if it is unusable.

    A photo gets the margins and stroke width of the dataset's own characters. A small image is
    taken to be of their kind already.
    """
    pixels = decode(content, most_side_px=PHOTO_SIDE_PX)
    if max(pixels.shape[:2]) <= MOST_SIDE_PX:
        return fit_image(content, form.height, form.width)
    return fit_character(cleaned(pixels, MOST_SIDE_PX, MOST_SIDE_PX), form)


def with_images(dataset: Dataset, images: Pixels, names: Sequence[str]) -> Dataset:
    """The dataset with `images`, brought to its size, at the end. A new name makes a class."""
    if not len(images):
        raise InputError("There are no images to add.")
    if images.shape[1:] != dataset.images.shape[1:]:
        images = conform(images, measure_form(dataset.images))
    names = [class_name(name) for name in names]
    classes = tuple(in_class_order({*dataset.classes, *names}))
    labels = match_classes(names, classes)
    return Dataset(
        np.concatenate([dataset.images, images]),
        np.concatenate([match_classes(dataset.classes, classes)[dataset.labels], labels]),
        np.concatenate([dataset.split, _sides(dataset, labels, image_hashes(images))]),
        classes,
    )


def _sides(dataset: Dataset, labels: Integers, hashes: Hashes) -> NDArray[np.uint8]:
    """A copy joins its original. The rest are tested on as often as the dataset's own images.

    A handful of one class, too few to earn a test image, all go to training.
    """
    share = float(np.mean(dataset.split == Split.TEST))
    _, first, copy_of = np.unique(hashes, return_index=True, return_inverse=True)
    enough = (np.bincount(labels[first]) * share >= 1)[labels[first]][copy_of]
    is_test = set_aside(labels, hashes, share) & enough
    sides = np.where(is_test, Split.TEST, Split.TRAIN).astype(np.uint8)
    known, original = np.unique(dataset.hashes, return_index=True)
    is_copy = np.isin(hashes, known)
    sides[is_copy] = dataset.split[original[np.searchsorted(known, hashes[is_copy])]]
    return sides
