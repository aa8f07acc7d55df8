"""The labelled images that a family may learn from, and fair ways to hold some back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from ocrsite.ml.arrays import Hashes, Integers, Mask
from ocrsite.ml.dataset import Dataset, DataSize, Split
from ocrsite.ml.errors import InputError
from ocrsite.ml.splits import count_off, fold_numbers, set_aside
from ocrsite.ml.tensors import to_tensor

VALIDATION_SHARE = 0.1
MOST_VALIDATION_IMAGES = 2000


@dataclass(frozen=True, eq=False)
class Examples:
    """Images (N, 1, H, W) uint8 and their labels (N,) int64, on the training device."""

    images: Tensor
    labels: Tensor

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: Tensor | slice) -> Examples:
        if isinstance(which, slice):
            return Examples(self.images[which], self.labels[which])
        indices = which.nonzero()[:, 0] if which.dtype == torch.bool else which
        # Plain indexing copies value by value; this copies whole images, many times as fast.
        return Examples(self.images.index_select(0, indices), self.labels[indices])

    def sample(self, most: int) -> Examples:
        """The same few every time, from all over. A fixed stride could meet only one class."""
        order = torch.randperm(len(self), generator=torch.Generator().manual_seed(0))
        return self[order[:most].to(self.labels.device)]


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Scores (N, C) and labels (N,) of images that were not learned from when they were scored."""

    scores: Tensor
    labels: Tensor

    @property
    def accuracy(self) -> float | None:
        right = self.scores.argmax(dim=1) == self.labels
        return right.double().mean().item() if len(right) else None


@dataclass(frozen=True, eq=False)
class TrainingData:
    """Every image that a fit may see. It never holds a test image."""

    examples: Examples
    classes: tuple[str, ...]
    hashes: Hashes
    is_validation: Mask

    @classmethod
    def of(cls, dataset: Dataset, device: torch.device, per_class: int | None = None) -> Self:
        """The images outside the test split, or the first `per_class` training images of a class.

        A class with none of them is left out, since no model could ever answer with it.
        """
        part = dataset.take(_usable(dataset, per_class))
        present, labels = np.unique(part.labels, return_inverse=True)
        if len(present) < 2:
            raise InputError(
                f"Training needs images of at least two classes outside the test split, "
                f"and this data has {len(present)}."
            )
        is_validation = part.split == Split.VALIDATION
        if not is_validation.any():
            share = min(VALIDATION_SHARE, MOST_VALIDATION_IMAGES / len(part))
            is_validation = set_aside(labels, part.hashes, share)
        examples = Examples(to_tensor(part.images, device), torch.from_numpy(labels).to(device))
        return cls(examples, tuple(part.classes[i] for i in present), part.hashes, is_validation)

    @property
    def size(self) -> DataSize:
        images, _, height, width = self.examples.images.shape
        return DataSize(images, len(self.classes), height, width)

    def hold_out(self) -> tuple[Examples, Examples]:
        """The training and the validation images; with one image a class, the latter are none."""
        return self._divide(self.is_validation)

    def folds(self, count: int) -> Iterator[Tensor]:
        """For cross-validation: a mask over `examples` of each fold that has any image."""
        numbers = fold_numbers(self.examples.labels.cpu().numpy(), self.hashes, count)
        return (self._on_device(numbers == number) for number in np.unique(numbers))

    def _divide(self, held: Mask) -> tuple[Examples, Examples]:
        mask = self._on_device(held)
        return self.examples[~mask], self.examples[mask]

    def _on_device(self, mask: Mask) -> Tensor:
        return torch.from_numpy(mask).to(self.examples.labels.device)


def _usable(dataset: Dataset, per_class: int | None) -> Integers:
    if per_class is None:
        return np.flatnonzero(dataset.split != Split.TEST)
    train = dataset.indices(Split.TRAIN)
    return train[count_off(dataset.labels[train]) < per_class]
