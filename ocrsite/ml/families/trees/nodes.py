"""Any number of decision trees as one table of nodes."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ocrsite.ml.tensors import as_float
from ocrsite.ml.training_data import Examples

STEPS_BETWEEN_SIFTS = 4


class Nodes(nn.Module):
    """A node sends a row to its second child if the tested input is above the threshold.

    A leaf is both of its own children. It votes for one class, with a weight.
    """

    roots: Tensor
    tested: Tensor
    thresholds: Tensor
    branches: Tensor
    votes: Tensor
    weights: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("roots", torch.empty(0, dtype=torch.int32))
        self.register_buffer("tested", torch.empty(0, dtype=torch.int32))
        self.register_buffer("thresholds", torch.empty(0))
        self.register_buffer("branches", torch.empty(0, 2, dtype=torch.int32))
        self.register_buffer("votes", torch.empty(0, dtype=torch.int32))
        self.register_buffer("weights", torch.empty(0))

    def __len__(self) -> int:
        return len(self.votes)

    def extend(self, trees: list[Nodes]) -> None:
        """Append other nodes to these."""
        parts = [self, *trees]
        starts = np.cumsum([0, *map(len, parts)]).tolist()
        for name, own in self.named_buffers():
            columns = [part.get_buffer(name).to(own.device) for part in parts]
            if name in ("roots", "branches"):
                columns = [column + start for column, start in zip(columns, starts, strict=False)]
            setattr(self, name, torch.cat(columns))

    def leaves(self, rows: Tensor) -> Tensor:
        """The leaf (N, trees) that each float32 row reaches in each tree."""
        values, branches = rows.flatten(), self.branches.flatten()
        reached = self.roots.repeat_interleave(len(rows))
        moving = torch.arange(len(reached), device=rows.device)
        starts, nodes = (moving % len(rows) * rows.shape[1]).int(), reached
        while len(moving):
            for _ in range(STEPS_BETWEEN_SIFTS):
                inputs = values.index_select(0, starts + self.tested.index_select(0, nodes))
                above = inputs > self.thresholds.index_select(0, nodes)
                before, nodes = nodes, branches.index_select(0, 2 * nodes + above)
            reached = reached.scatter(0, moving, nodes)
            going_on = (nodes != before).nonzero()[:, 0]
            moving, starts, nodes = (
                each.index_select(0, going_on) for each in (moving, starts, nodes)
            )
        return reached.view(-1, len(rows)).T

    def tally(self, rows: Tensor, classes: int) -> Tensor:
        """The summed weight (N, C) of the votes for each class."""
        leaves = self.leaves(rows)
        totals = rows.new_zeros(len(rows), classes)
        return totals.scatter_add_(1, self.votes[leaves].long(), self.weights[leaves])

    def check(self, inputs: int, classes: int) -> None:
        """Raise `ValueError` unless every path ends, in a leaf that votes for a class."""
        own = torch.arange(len(self))[:, None]
        sound = (
            len(self) == len(self.tested) == len(self.thresholds) == len(self.weights)
            and 0 < len(self.roots) <= len(self) == len(self.branches)
            and _within(self.roots, len(self))
            and _within(self.branches, len(self))
            and _within(self.tested, inputs)
            and _within(self.votes, classes)
            and bool((self.branches >= own).all())
        )
        if not sound:
            raise ValueError("the nodes do not form trees")


def grow(examples: Examples, seed: int, counts: Tensor | None = None, **settings: Any) -> Nodes:
    """A tree from scikit-learn's `DecisionTreeClassifier`, each leaf's vote weighing one.

    `counts` says how many times each example is to count.
    """
    from sklearn.tree import DecisionTreeClassifier

    # The splitter reads one input of many rows at a time, so each input's values lie together.
    rows = np.asfortranarray(as_float(examples.images).cpu().numpy())
    grown = DecisionTreeClassifier(random_state=seed, **settings).fit(
        rows,
        examples.labels.cpu().numpy(),
        sample_weight=None if counts is None else counts.cpu().numpy(),
        check_input=False,
    )
    tree = grown.tree_
    branches = np.column_stack([tree.children_left, tree.children_right])
    nodes = Nodes()
    nodes.roots = torch.zeros(1, dtype=torch.int32)
    nodes.tested = torch.tensor(tree.feature).clamp(min=0).int()
    nodes.thresholds = _rounded_down(torch.tensor(tree.threshold))
    nodes.branches = torch.tensor(np.where(branches < 0, np.c_[: len(branches)], branches)).int()
    nodes.votes = torch.tensor(grown.classes_[tree.value[:, 0].argmax(axis=1)]).int()
    nodes.weights = torch.ones(len(branches))
    return nodes.to(examples.labels.device)


def draw_seed() -> int:
    return int(torch.randint(2**31, ()))


def _rounded_down(thresholds: Tensor) -> Tensor:
    """As float32, with every float32 input still on the same side."""
    nearest = thresholds.float()
    return torch.where(nearest > thresholds, nearest.nextafter(torch.tensor(-torch.inf)), nearest)


def _within(indices: Tensor, count: int) -> bool:
    return bool(indices.min() >= 0 and indices.max() < count)
