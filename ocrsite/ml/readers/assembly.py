"""Putting what was found in the files together as one dataset."""

from dataclasses import replace

import numpy as np
from natsort import natsorted

from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.errors import InputError
from ocrsite.ml.images.decoding import decode
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Array, Finding
from ocrsite.ml.readers.split_names import split_named_in
from ocrsite.ml.splits import set_aside

TEST_SHARE = 0.2


def assemble(findings: list[Finding], context: Context) -> tuple[Dataset, bool]:
    import cv2

    arrays = [found for found in findings if isinstance(found, Array)]
    images, labels, split = [], [], []
    for array in (array for array in arrays if array.values.ndim == 3):
        mate = next(a for a in arrays if a.values.shape == array.values.shape[:1])
        images += list(array.values)
        labels += list(map(str, mate.values))
        split += [split_named_in(array.name)] * len(mate.values)
    for file in (found for found in findings if isinstance(found, File)):
        images.append(decode(file.read(), grey=True))
        labels.append(file.name.split("/")[-2])
        split.append(split_named_in(file.name.rpartition("/")[0]))
    if not images:
        raise InputError("No labelled images were found.")
    if size := context.options.size:
        images = [cv2.resize(i, (size, size), interpolation=cv2.INTER_AREA) for i in images]
    classes = natsorted(set(labels))
    index = {name: number for number, name in enumerate(classes)}
    dataset = Dataset(
        np.stack(images),
        np.array([index[label] for label in labels]),
        np.maximum(split, 0).astype(np.uint8),
        tuple(classes),
    )
    brought = Split.TEST in split
    return dataset if brought else with_own_split(dataset), brought


def with_own_split(dataset: Dataset) -> Dataset:
    """A fifth of each class as the test split, with identical images on one side."""
    is_test = set_aside(dataset.labels, dataset.hashes, TEST_SHARE)
    return replace(dataset, split=np.where(is_test, Split.TEST, Split.TRAIN).astype(np.uint8))
