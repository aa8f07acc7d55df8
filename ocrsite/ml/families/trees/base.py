"""What a tree, a forest and boosted trees have in common."""

from collections.abc import Sequence

from pydantic import Field
from torch import Tensor

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.exhibits import Exhibit
from ocrsite.ml.families.trees.nodes import Nodes
from ocrsite.ml.families.vector import VectorClassifier, VectorConfig


class TreesConfig(VectorConfig, frozen=True):
    depth: int = Field(
        default=64, ge=1, le=200, title="Depth", description="The most questions on any path."
    )
    leaf_images: int = Field(
        default=1, ge=1, le=10_000, title="Leaf size", description="The fewest images in a leaf."
    )


class TreesClassifier[ConfigT: TreesConfig](VectorClassifier[ConfigT]):
    lazy_imports = ("sklearn.tree",)
    batch_pixels = 1024 * 28 * 28

    def __init__(self, config: ConfigT, size: DataSize) -> None:
        super().__init__(config, size)
        self.nodes = Nodes()

    def decide(self, rows: Tensor) -> Tensor:
        return self.nodes.tally(rows, self.size.classes)

    def exhibits(self, classes: Sequence[str]) -> list[Exhibit]:
        if self.config.uses_components:
            return []
        asks = self.nodes.branches[:, 0] != self.nodes.branches[:, 1]
        counts = self.nodes.tested[asks].bincount(minlength=self.encoder.count)
        return [self.encoder.map("Where the questions look", counts.float())]

    def check(self) -> None:
        self.nodes.check(self.encoder.count, self.size.classes)

    def forget(self) -> None:
        self.nodes = Nodes().to(self.nodes.roots.device)
