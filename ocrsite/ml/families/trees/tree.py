"""A single decision tree."""

from collections import deque

import torch
import torch.nn.functional as F
from torch import Tensor

from ocrsite.ml.batches import in_batches
from ocrsite.ml.exhibits import Layer
from ocrsite.ml.families import sources
from ocrsite.ml.families.registry import Recipe, register
from ocrsite.ml.families.trees.base import TreesClassifier, TreesConfig
from ocrsite.ml.families.trees.nodes import Nodes, draw_seed, grow
from ocrsite.ml.families.vector import Watch
from ocrsite.ml.training_data import Examples

MOST_ROWS_AT_ONCE = 3000


class TreeConfig(TreesConfig, frozen=True):
    pass


@register(
    "tree",
    Recipe(
        "tree",
        TreeConfig(),
        "A series of yes-or-no questions, each about one shape feature.",
        sources.CART,
    ),
)
class Tree(TreesClassifier[TreeConfig]):
    title = "Decision tree"

    def learn(self, training: Examples, validation: Examples, watch: Watch) -> None:
        """Grow in pieces, each short enough to report and to cancel between.

        A leaf with many rows is split once, on a sample of them; one with few is grown in full.
        """
        self.forget()
        everything = torch.randperm(len(training), device=training.labels.device)
        waiting: deque[tuple[int | None, Tensor, int]] = deque([(None, everything, 0)])
        finished = 0
        while waiting:
            leaf, members, depth = waiting.popleft()
            in_full = len(members) <= MOST_ROWS_AT_ONCE
            piece = grow(
                training[members[:MOST_ROWS_AT_ONCE]],
                draw_seed(),
                criterion="entropy",
                max_depth=self.config.depth - depth if in_full else 1,
                min_samples_leaf=self.config.leaf_images,
            )
            reached = in_batches(piece.leaves, training.images[members])[:, 0].long()
            self._weigh(piece, reached, training.labels[members])
            start = self._graft(piece, leaf)
            if in_full or len(piece) == 1 or depth + 1 == self.config.depth:
                finished += len(members)
            else:
                waiting += [(start + side, members[reached == side], depth + 1) for side in (1, 2)]
            watch.step(finished / len(training))

    def own_layers(self) -> list[Layer]:
        return [Layer("Tree", (self.size.classes,), f"at most {self.config.depth} deep")]

    def _weigh(self, piece: Nodes, reached: Tensor, labels: Tensor) -> None:
        """A vote weighs its log odds against any one other class, by the rule of succession."""
        agrees = piece.votes[reached] == labels
        right, wrong = (reached[side].bincount(minlength=len(piece)) for side in (agrees, ~agrees))
        piece.weights = F.softplus(((right + 1) * (self.size.classes - 1) / (wrong + 1)).log())

    def _graft(self, piece: Nodes, leaf: int | None) -> int:
        """Add `piece`, lead both branches of `leaf` to its root, and say where its nodes start."""
        nodes, start = self.nodes, len(self.nodes)
        nodes.extend([piece])
        nodes.roots = nodes.roots[:1]
        if leaf is not None:
            nodes.branches[leaf] = start
        return start
