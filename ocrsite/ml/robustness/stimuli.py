"""The images that models are shown. They follow from the seed, so a report need not store them."""

from functools import cached_property
from typing import Self

import numpy as np
import torch
import xxhash
from torch import Generator, Tensor

from ocrsite.ml.arrays import Integers, Pixels
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.distortions import DISTORTIONS
from ocrsite.ml.distortions.protocol import TRIALS
from ocrsite.ml.form import Form, conform
from ocrsite.ml.robustness.plan import CLEAN, Plan, Point
from ocrsite.ml.splits import count_off
from ocrsite.ml.tensors import to_pixels, to_tensor, to_unit

# Each batch has its own random draws, so changing this changes the images of stored reports.
BATCH_PIXELS = 500 * 28 * 28


class Stimuli:
    """A dataset's `test` images, which are scored clean, and the `sample` that is distorted.

    Both are ascending indices into the dataset.
    """

    def __init__(
        self,
        dataset: Dataset,
        test: Integers,
        sample: Integers,
        seed: int,
        device: torch.device | None = None,
    ) -> None:
        self.dataset = dataset
        self.test = test
        self.sample = sample
        self.seed = seed
        self.device = device
        self.size = dataset.images.shape[1:]
        self._batch = max(1, BATCH_PIXELS // dataset.images[0].size)

    @classmethod
    def for_plan(
        cls, dataset: Dataset, test: Integers, plan: Plan, device: torch.device | None = None
    ) -> Self:
        """The plan's sample keeps each class's share of the test images."""
        order = np.random.default_rng(plan.seed).permutation(test)
        labels = dataset.labels[order]
        through_class = count_off(labels) / np.bincount(labels)[labels]
        sample = order[np.argsort(through_class, kind="stable")[: plan.most_images]]
        return cls(dataset, np.sort(test), np.sort(sample), plan.seed, device)

    def seen_by(self, form: Form) -> Stimuli:
        """The same images under the same distortions, as a model of that form receives them."""
        return self if (form.height, form.width) == self.size else _Fitted(self, form)

    def shown(self, point: Point) -> Integers:
        """The dataset's index of each image at a point."""
        return self.test if point == CLEAN else self.sample

    def truth(self, point: Point) -> Integers:
        """The labels (N, 1) that an answer must name, or (N, 2) where two characters are shown."""
        both = point.trial and TRIALS[point.trial].takes_others
        shown = [self.sample, self.others] if both else [self.shown(point)]
        return self.dataset.labels[np.stack(shown, axis=1)]

    def can_show(self, point: Point) -> bool:
        """Mixing two characters takes two classes."""
        return not mixes_two(point) or bool(np.ptp(self.dataset.labels[self.sample]))

    @cached_property
    def others(self) -> Integers:
        """For each image of the sample, one of another class, all such being equally likely."""
        labels = self.dataset.labels[self.sample]
        sizes = np.bincount(labels)
        own, own_start = sizes[labels], (sizes.cumsum() - sizes)[labels]
        place = np.random.default_rng([self.seed, 1]).integers(len(labels) - own)
        return self.sample[np.argsort(labels, kind="stable")[place + own * (place >= own_start)]]

    def images(self, point: Point, indices: Integers | None = None) -> Pixels:
        """The 8-bit images (N, H, W) at a point: all those `shown`, or some of them."""
        if indices is None:
            indices = self.shown(point)
        if point == CLEAN:
            return self._clean(indices)
        images = np.empty((len(indices), *self.size), np.uint8)
        batches, rows = np.divmod(self.sample.searchsorted(indices), self._batch)
        for batch in np.unique(batches).tolist():
            images[batches == batch] = self._distort(point, batch, rows[batches == batch])
        return images

    def _distort(self, point: Point, batch: int, rows: Integers) -> Pixels:
        """Some rows of a batch. The rest stay in it, blank, so that each keeps its own draws."""

        def load(indices: Integers) -> Tensor:
            part = indices[batch * self._batch :][: self._batch]
            pixels = np.zeros((len(part), *self.size), np.uint8)
            pixels[rows] = self._clean(part[rows])
            return to_unit(to_tensor(pixels, self.device))

        images = load(self.sample)
        others = load(self.others) if mixes_two(point) else images
        zoom = min(self.size) / min(self.dataset.images.shape[1:])
        return to_pixels(distort(point, images, others, f"{self.seed}/{batch}", zoom))[rows]

    def _clean(self, indices: Integers) -> Pixels:
        return self.dataset.images[indices]


class _Fitted(Stimuli):
    """Fitting crops and centres, so it comes first: afterwards it would undo shift and scale."""

    def __init__(self, source: Stimuli, form: Form) -> None:
        super().__init__(source.dataset, source.test, source.sample, source.seed, source.device)
        self.size = (form.height, form.width)
        self._form = form
        self._fitted = np.empty((len(self.test), *self.size), np.uint8)
        self._is_fitted = np.zeros(len(self.test), bool)

    def _clean(self, indices: Integers) -> Pixels:
        places = np.searchsorted(self.test, indices)
        if len(new := np.unique(places[~self._is_fitted[places]])):
            self._fitted[new] = conform(self.dataset.images[self.test[new]], self._form)
            self._is_fitted[new] = True
        return self._fitted[places]


def mixes_two(point: Point) -> bool:
    if point.trial:
        return TRIALS[point.trial].takes_others
    return any(DISTORTIONS[name].takes_others for name, _ in point.steps)


def distort(point: Point, images: Tensor, others: Tensor, seed: str, zoom: float) -> Tensor:
    """Each distortion draws the same numbers at every severity, and whatever else is applied.

    Lengths are in the dataset's pixels, and `zoom` is how much larger `images` are.
    """

    def generator(name: str) -> Generator:
        return Generator().manual_seed(xxhash.xxh32_intdigest(f"{seed}/{name}".encode()))

    if point.trial:
        return TRIALS[point.trial].function(images, generator(point.key), others)
    for name, severity in point.steps:
        distortion = DISTORTIONS[name]
        here = severity * zoom if distortion.axis.is_length else severity
        images = distortion(images, here, generator(name), others)
    return images
