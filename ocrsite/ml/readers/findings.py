"""What a format can find in a file, before it is known how the files belong together."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from ocrsite.ml.readers.files import File


@dataclass(frozen=True, eq=False)
class Array:
    """Numbers or strings that may be images, labels or class names."""

    name: str
    values: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Part:
    """Images that have been matched with their labels.

    `images` is an (N, H, W) array of any number type, or N image files yet to be decoded. `labels`
    holds integers or strings. `split` is each image's `Split`, or -1 where nothing names one.
    `classes` is set by ocrsite's own exports alone, which need no guessing.
    """

    name: str
    images: NDArray[Any] | list[File]
    labels: NDArray[Any]
    split: NDArray[Any]
    classes: tuple[str, ...] | None = None

    def __len__(self) -> int:
        return len(self.labels)


Finding = Array | Part | File
"""A `File` stands for one image."""
