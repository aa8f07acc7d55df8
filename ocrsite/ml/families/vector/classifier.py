"""What the families that see an image as one vector have in common: inputs, and validation."""

from abc import abstractmethod
from itertools import pairwise
from typing import Self

import torch
from pydantic import Field
from torch import Tensor

from ocrsite.ml.batches import in_batches
from ocrsite.ml.dataset import DataSize
from ocrsite.ml.exhibits import Layer
from ocrsite.ml.families.base import Classifier
from ocrsite.ml.families.vector.encoder import Encoder, InputsConfig
from ocrsite.ml.families.vector.watch import Part, Watch
from ocrsite.ml.progress import Monitor, Progress
from ocrsite.ml.training_data import Examples, HeldOut, TrainingData
from ocrsite.ml.watching import with_answers

PLENTY_OF_IMAGES = 20_000
ENOUGH_HELD_OUT = 200
FOLDS = 5
ENCODING_SHARE = 0.05
PIXELS_BETWEEN_REPORTS = 2**25


class VectorConfig(InputsConfig, frozen=True):
    refit: bool | None = Field(
        default=None,
        title="Learn from every image",
        description="After validating, learn again with the validation images included. "
        "By default this is done where images are scarce.",
    )

    def resolve(self, size: DataSize) -> Self:
        return self.filled(refit=size.images < PLENTY_OF_IMAGES)


class VectorClassifier[ConfigT: VectorConfig](Classifier[ConfigT]):
    """A family that learns from rows of inputs. Its `Examples` hold those in place of images."""

    def __init__(self, config: ConfigT, size: DataSize) -> None:
        super().__init__(config, size)
        self.encoder = Encoder(config, size)

    @abstractmethod
    def learn(self, training: Examples, validation: Examples, watch: Watch) -> None:
        """Learn from `training` afresh. `validation` is for making choices, and may be empty."""

    @abstractmethod
    def decide(self, rows: Tensor) -> Tensor:
        """Float32 inputs (N, D) to scores (N, C)."""

    @abstractmethod
    def own_layers(self) -> list[Layer]:
        """The architecture from the inputs on."""

    def fit(self, data: TrainingData, monitor: Monitor) -> HeldOut:
        rows = self._encode(data.examples, Part(monitor, 0, ENCODING_SHARE, "Measuring images"))
        masks = self._validation_masks(data)
        refits = bool(self.config.refit and masks[0].any())
        parts = _parts(monitor, len(masks), refits)
        scores = []
        for mask, part in zip(masks, parts, strict=False):
            validation = rows[mask]
            self.learn(rows[~mask], validation, Watch(part, validation, self.decide_all))
            scores.append(self.decide_all(validation.images))
        if refits:
            self.learn(rows, rows[:0], Watch(parts[-1], rows[:0], self.decide_all))
        held_out = HeldOut(torch.cat(scores), torch.cat([rows.labels[mask] for mask in masks]))
        monitor.report(with_answers(Progress(1.0), held_out))
        return held_out

    def decide_all(self, rows: Tensor) -> Tensor:
        """`decide` over any number of rows, as `Examples` hold them."""
        if not len(rows):
            return torch.empty(0, self.size.classes, device=rows.device)
        return in_batches(self.decide, rows, self.batch_pixels // self.size.pixels * rows.shape[1])

    def forward(self, images: Tensor) -> Tensor:
        return self.decide(self.encoder(images))

    def embed(self, images: Tensor) -> Tensor:
        return self.encoder(images)

    def layers(self) -> list[Layer]:
        return self.encoder.layers() + self.own_layers()

    def built_in(self) -> list[str]:
        return ["shape features, pooled over zones"] if self.config.uses_shape else []

    def _encode(self, examples: Examples, monitor: Monitor) -> Examples:
        monitor.report(Progress(0.0))
        self.encoder.fit(examples.images)
        slabs = examples.images.split(PIXELS_BETWEEN_REPORTS // self.size.pixels)
        rows = []
        for slab in slabs:
            rows.append(self.encoder.stored(slab))
            monitor.report(Progress(len(rows) / len(slabs)))
        return Examples(torch.cat(rows), examples.labels)

    def _validation_masks(self, data: TrainingData) -> list[Tensor]:
        """The validation images or, if they are few, as many folds as hold enough images."""
        usual = [torch.from_numpy(data.is_validation).to(data.examples.labels.device)]
        if not self.config.refit or not 0 < data.is_validation.sum() < ENOUGH_HELD_OUT:
            return usual
        labels = data.examples.labels
        folds: list[Tensor] = []
        for fold in data.folds(FOLDS):
            # A class that is all in one fold stays in training, where it has to be to be learned.
            fold = fold & torch.isin(labels, labels[~fold])
            if fold.any() and sum(int(each.sum()) for each in folds) < ENOUGH_HELD_OUT:
                folds.append(fold)
        return folds or usual


def _parts(monitor: Monitor, folds: int, refits: bool) -> list[Part]:
    stages = ["Learning"] + ["Cross-validating"] * (folds - 1)
    stages += ["Learning from every image"] * refits
    edges = torch.linspace(ENCODING_SHARE, 1, len(stages) + 1, dtype=torch.float64).tolist()
    return [
        Part(monitor, start, end, stage, validates=start == edges[0], resumes=len(stages) == 1)
        for (start, end), stage in zip(pairwise(edges), stages, strict=True)
    ]
