"""What a format can find in a file, before it is known how the files belong together."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Mask
from ocrsite.ml.readers.buffers import compacted
from ocrsite.ml.readers.files import File


@dataclass(frozen=True, eq=False)
class Array:
    """Numbers or strings that may be images, labels or class names.

    Its name goes on below the file's, as in `digits.mat/X`, where a file holds several.
    """

    name: str
    values: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Sheet:
    """A narrow table of text, whose first row may be a header: labels, or class names."""

    name: str
    columns: list[list[str]]

    def __len__(self) -> int:
        return len(self.columns[0])


@dataclass(frozen=True, eq=False)
class Manifest:
    """The `ocrsite.json` of an exported zip: the class in each folder, in the classes' order."""

    name: str
    classes: dict[str, str]


@dataclass(frozen=True, eq=False)
class Part:
    """Images (N, H, W) of any number type, or (N, H × W), and their labels: integers or strings.

    `split` holds each image's `Split`, or `NO_SPLIT`, where the name does not tell. `is_fitted`
    says that the pixels are already as a dataset keeps them.
    """

    name: str
    images: NDArray[Any]
    labels: NDArray[Any]
    split: NDArray[np.int8] | None = None
    is_fitted: bool = False

    def __len__(self) -> int:
        return len(self.labels)

    def only(self, keep: Mask) -> Self:
        """Those images, moved up within this part's own array."""
        split = None if self.split is None else self.split[keep]
        images = compacted(self.images, keep)
        return replace(self, images=images, labels=self.labels[keep], split=split)


Finding = Array | Sheet | Manifest | Part | File
"""A `File` stands for one image."""
