"""k nearest neighbours, by an exact search."""

from collections.abc import Sequence
from typing import Literal, Self

import torch
import torch.nn.functional as F
from pydantic import Field
from torch import Tensor

from ocrsite.ml.batches import products
from ocrsite.ml.dataset import DataSize
from ocrsite.ml.exhibits import Exhibit, Layer, Pictures
from ocrsite.ml.families import sources
from ocrsite.ml.families.registry import Recipe, register
from ocrsite.ml.families.vector import VectorClassifier, VectorConfig, Watch
from ocrsite.ml.progress import Monitor
from ocrsite.ml.tensors import as_float, to_unit
from ocrsite.ml.training_data import Examples, HeldOut, TrainingData

GROUP = 32
ROWS_AT_ONCE = 64 * GROUP
VALUES_AT_ONCE = 2**22


class KnnConfig(VectorConfig, frozen=True):
    neighbours: int | None = Field(
        default=None,
        ge=1,
        le=100,
        title="Neighbours (k)",
        description="By default up to 9, and fewer where classes are small.",
    )
    vote: Literal["closeness", "majority"] = Field(
        default="closeness",
        title="Vote",
        description="Nearer neighbours count for more, or all count alike and the nearer win ties.",
    )

    def resolve(self, size: DataSize) -> Self:
        return self.filled(refit=True, neighbours=min(max(size.images // size.classes, 3), 9))


@register(
    "knn",
    Recipe(
        "knn",
        KnnConfig(inputs="shape-components", components=48),
        "Keeps every training image, and lets the most similar ones vote. It can show them.",
        sources.NEIGHBOURS,
    ),
    Recipe(
        "lecture-knn",
        KnnConfig(inputs="pixels", neighbours=3, vote="majority"),
        "The majority among the three images whose pixels are nearest.",
        sources.LECTURE,
    ),
)
class Knn(VectorClassifier[KnnConfig]):
    title = "Nearest neighbours"
    holds_training_images = True

    rows: Tensor
    labels: Tensor
    half_squares: Tensor
    images: Tensor

    def __init__(self, config: KnnConfig, size: DataSize) -> None:
        super().__init__(config, size)
        self.neighbours = config.neighbours or 1
        stored = torch.uint8 if config.uses_plain_pixels else torch.float32
        self.register_buffer("rows", torch.empty(0, self.encoder.count, dtype=stored))
        self.register_buffer("labels", torch.empty(0, dtype=torch.int64))
        self.register_buffer("half_squares", torch.empty(0))
        self.register_buffer("images", torch.empty(0, 1, *config.shrunk(size), dtype=torch.uint8))

    def fit(self, data: TrainingData, monitor: Monitor) -> HeldOut:
        held_out = super().fit(data, monitor)
        kept = data.examples if self.config.refit else data.hold_out()[0]
        self.images = self.encoder.shrink.stored(kept.images)
        return held_out

    def learn(self, training: Examples, validation: Examples, watch: Watch) -> None:
        self.rows, self.labels = training.images, training.labels
        blocks = self.rows.split(ROWS_AT_ONCE)
        self.half_squares = torch.cat([as_float(rows).square().sum(dim=1) / 2 for rows in blocks])

    def decide(self, rows: Tensor) -> Tensor:
        """Each class's votes. The first image that is not a neighbour marks zero closeness."""
        distances, indices = self.nearest(rows, self.neighbours + 1)
        closeness = 1 - distances / (distances[:, -1:] * 1.001 + 1e-6)
        # A lone neighbour has no other to be nearer than.
        by_closeness = self.config.vote == "closeness" and self.neighbours > 1
        votes = closeness if by_closeness else 1 + closeness / closeness.shape[1]
        scores = rows.new_zeros(len(rows), self.size.classes)
        voters = slice(self.neighbours)
        return scores.scatter_add_(1, self.labels[indices[:, voters]], votes[:, voters])

    def nearest(self, rows: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """The distances and indices (N, count) of the nearest kept images, the nearest first."""
        count = min(count, len(self.rows))
        values = max(count * GROUP * rows.shape[1], len(self.rows) // GROUP)
        found = [self._search(some, count) for some in rows.split(max(1, VALUES_AT_ONCE // values))]
        distances, indices = zip(*found, strict=True)
        return torch.cat(distances), torch.cat(indices)

    def own_layers(self) -> list[Layer]:
        return [
            Layer("Nearest images", (self.neighbours,), "by Euclidean distance"),
            Layer("Vote", (self.size.classes,), self.config.vote),
        ]

    def explain(self, image: Tensor, classes: Sequence[str]) -> list[Exhibit]:
        (distances,), (indices,) = self.nearest(self.encoder(image), self.neighbours)
        captions = [
            f"{classes[label]}, at {distance:.2f}"
            for label, distance in zip(self.labels[indices].tolist(), distances, strict=True)
        ]
        images = to_unit(self.images[indices, 0]).cpu().numpy()
        return [Pictures("The nearest training images, with their distances", images, captions)]

    def check(self) -> None:
        kept = len(self.rows)
        if not kept or not kept == len(self.labels) == len(self.images) == len(self.half_squares):
            raise ValueError("the kept images do not match their labels")
        if self.labels.min() < 0 or self.labels.max() >= self.size.classes:
            raise ValueError("a label is no class")

    def _search(self, queries: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """Sort only the `count` groups of rows whose best is nearest: they must hold the answer."""
        bests = []
        for rows, half_squares in zip(
            self.rows.split(ROWS_AT_ONCE), self.half_squares.split(ROWS_AT_ONCE), strict=True
        ):
            nearness = products(as_float(rows), queries).sub_(half_squares[:, None])
            if spare := -len(rows) % GROUP:
                nearness = F.pad(nearness, (0, 0, 0, spare), value=-torch.inf)
            bests.append(nearness.unflatten(0, (-1, GROUP)).amax(dim=1))
        best = torch.cat(bests).T
        groups = best.topk(min(count, best.shape[1]), sorted=False).indices
        members = (groups[:, :, None] * GROUP + torch.arange(GROUP, device=best.device)).flatten(1)
        found = self.rows.index_select(0, members.clamp(max=len(self.rows) - 1).flatten())
        offsets = as_float(found).unflatten(0, members.shape).sub_(queries[:, None])
        distances = offsets.norm(dim=2).masked_fill_(members >= len(self.rows), torch.inf)
        distances, places = distances.topk(count, largest=False)
        return distances, members.gather(1, places)
