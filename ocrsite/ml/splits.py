"""Dividing images into stratified parts that no seed changes and no copy of an image straddles."""

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Hashes, Integers, Mask


def set_aside(labels: Integers, hashes: Hashes, share: float) -> Mask:
    """Mark about `share` of each class: at least one image and never all, so none of a lone one."""
    place, class_size = _places(labels, hashes)
    return place < np.minimum(np.maximum(np.rint(class_size * share), 1), class_size - 1)


def fold_numbers(labels: Integers, hashes: Hashes, folds: int) -> Integers:
    """Deal each class's images out to `folds` folds, for cross-validation."""
    place, _ = _places(labels, hashes)
    return place % folds


def count_off(labels: NDArray[np.integer]) -> Integers:
    """For each image, how many of its class come before it."""
    order = np.argsort(labels, kind="stable")
    place = np.empty(len(labels), np.int64)
    place[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return place


def _places(labels: Integers, hashes: Hashes) -> tuple[Integers, Integers]:
    """Each image's place among its class's distinct images, in hash order, and their number.

    Copies share one place even under different labels, which keeps them on one side.
    """
    _, first, copy_of = np.unique(hashes, return_index=True, return_inverse=True)
    distinct = labels[first]
    return count_off(distinct)[copy_of], np.bincount(distinct)[distinct][copy_of]
