"""A random forest."""

from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import torch
from pydantic import Field
from torch import Tensor

from ocrsite.ml.exhibits import Layer
from ocrsite.ml.families import sources
from ocrsite.ml.families.registry import Recipe, register
from ocrsite.ml.families.trees.base import TreesClassifier, TreesConfig
from ocrsite.ml.families.trees.nodes import Nodes, draw_seed, grow
from ocrsite.ml.families.vector import Watch
from ocrsite.ml.training_data import Examples

MOST_DRAWS = 40_000


class ForestConfig(TreesConfig, frozen=True):
    trees: int = Field(default=100, ge=1, le=2000, title="Trees", description="How many vote.")
    thresholds: Literal["random", "best"] = Field(
        default="random",
        title="Thresholds",
        description="Random ones (extremely randomised trees) are several times as quick to find.",
    )


@register(
    "forest",
    Recipe(
        "forest",
        ForestConfig(),
        "A hundred decision trees vote, each grown on its own draw of images and features.",
        sources.FORESTS,
    ),
)
class Forest(TreesClassifier[ForestConfig]):
    title = "Random forest"

    def learn(self, training: Examples, validation: Examples, watch: Watch) -> None:
        def grow_one(seed: int) -> Nodes:
            generator = torch.Generator().manual_seed(seed)
            count = min(2 * len(training), MOST_DRAWS)
            draws = torch.randint(len(training), (count,), generator=generator)
            drawn, counts = draws.unique(return_counts=True)
            return grow(
                training[drawn],
                seed,
                counts,
                splitter=self.config.thresholds,
                max_features="sqrt",
                max_depth=self.config.depth,
                min_samples_leaf=self.config.leaf_images,
            )

        self.forget()
        seeds = [draw_seed() for _ in range(self.config.trees)]
        threads = ThreadPoolExecutor(torch.get_num_threads())
        try:
            for count, tree in enumerate(threads.map(grow_one, seeds), 1):
                self.nodes.extend([tree])
                watch.step(count / len(seeds))
        finally:
            threads.shutdown(cancel_futures=True)

    def decide(self, rows: Tensor) -> Tensor:
        """The logarithm of each class's votes, with one more vote to keep it finite."""
        return super().decide(rows).log1p()

    def own_layers(self) -> list[Layer]:
        return [
            Layer("Trees", (self.config.trees,), f"{self.config.thresholds} thresholds"),
            Layer("Vote", (self.size.classes,)),
        ]
