"""Labelled character images with a fixed split."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np
import xxhash
from numpy.typing import NDArray

from ocrsite.ml.arrays import Hashes, Integers, Pixels


class Split(IntEnum):
    """The side of a dataset that an image is on.

    Only data that brings a validation split has one: otherwise training sets its own aside.
    """

    TRAIN = 0
    VALIDATION = 1
    TEST = 2


@dataclass(frozen=True)
class DataSize:
    """How much there is to learn from: all that default settings and size checks go by."""

    images: int
    classes: int
    height: int
    width: int

    @property
    def pixels(self) -> int:
        return self.height * self.width


@dataclass(frozen=True, eq=False)
class Dataset:
    """Images (N, H, W), possibly memory-mapped, with each one's class index and `Split`."""

    images: Pixels
    labels: Integers
    split: NDArray[np.uint8]
    classes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def hashes(self) -> Hashes:
        return image_hashes(self.images)

    def indices(self, split: Split) -> Integers:
        return np.flatnonzero(self.split == split)

    def counts(self) -> Integers:
        """How many images there are (C, 3) of each class in each `Split`."""
        shape = (len(self.classes), len(Split))
        cells = np.ravel_multi_index((self.labels, self.split), shape)
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

    def take(self, indices: Integers) -> Self:
        """Those images, under the same classes."""
        return replace(
            self,
            images=self.images[indices],
            labels=self.labels[indices],
            split=self.split[indices],
        )


def image_hashes(images: Pixels) -> Hashes:
    """A 64-bit hash of each image's pixels. Model files store these, so they must never change."""
    rows = np.ascontiguousarray(images)
    return np.fromiter((xxhash.xxh3_64_intdigest(row.data) for row in rows), np.uint64, len(rows))
