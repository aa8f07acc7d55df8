"""AdaBoost for many classes (SAMME), which takes one tree a round however many there are."""

import math

import torch
from pydantic import Field

from ocrsite.ml.batches import in_batches
from ocrsite.ml.exhibits import Layer
from ocrsite.ml.families import sources
from ocrsite.ml.families.registry import Recipe, register
from ocrsite.ml.families.trees.base import TreesClassifier, TreesConfig
from ocrsite.ml.families.trees.nodes import draw_seed, grow
from ocrsite.ml.families.vector import Watch
from ocrsite.ml.training_data import Examples

DRAWS = 4000
DRAWS_PER_CLASS = 40


class BoostingConfig(TreesConfig, frozen=True):
    rounds: int = Field(
        default=200, ge=1, le=5000, title="Rounds", description="Each adds one tree."
    )
    learning_rate: float = Field(
        default=0.5,
        gt=0,
        le=1,
        title="Learning rate",
        description="How sharply attention turns to the images that a tree got wrong.",
    )


@register(
    "boosting",
    Recipe(
        "boosting",
        BoostingConfig(),
        "Decision trees grown one after another, each on the images that earlier ones got wrong.",
        sources.ADABOOST,
    ),
)
class Boosting(TreesClassifier[BoostingConfig]):
    title = "Boosted trees"

    def learn(self, training: Examples, validation: Examples, watch: Watch) -> None:
        """Each tree sees images drawn by their weights, so its cost does not grow with the data."""
        self.forget()
        classes, images = self.size.classes, len(training)
        draws = min(images, max(DRAWS, DRAWS_PER_CLASS * classes))
        blame = torch.zeros(images, dtype=torch.float64, device=training.labels.device)
        for number in range(1, self.config.rounds + 1):
            weights = blame.softmax(dim=0)
            drawn, counts = weights.multinomial(draws, replacement=True).unique(return_counts=True)
            tree = grow(
                training[drawn],
                draw_seed(),
                counts,
                max_features="sqrt",
                max_depth=self.config.depth,
                min_samples_leaf=self.config.leaf_images,
            )
            leaves = in_batches(tree.leaves, training.images, 2**23)[:, 0]
            wrong = tree.votes[leaves] != training.labels
            # One imagined mistake keeps a faultless tree's say finite.
            error = (float(weights @ wrong.double()) * images + 1) / (images + 2)
            say = self.config.learning_rate * max(0, math.log((1 - error) / error * (classes - 1)))
            tree.weights *= say
            self.nodes.extend([tree])
            blame += say * wrong
            watch.step(number / self.config.rounds)

    def own_layers(self) -> list[Layer]:
        return [
            Layer("Trees", (self.config.rounds,), "grown in turn"),
            Layer("Weighted vote", (self.size.classes,)),
        ]
