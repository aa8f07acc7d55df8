"""The penalised likelihood, and minimising it at one λ."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import torch
from torch import Tensor

from ocrsite.ml.batches import products
from ocrsite.ml.families.logistic.config import LogisticConfig
from ocrsite.ml.minimisers.gradient import orthant_wise_bfgs
from ocrsite.ml.minimisers.line_search import Point
from ocrsite.ml.tensors import as_float
from ocrsite.ml.training_data import Examples

VALUES_AT_ONCE = 2**19
LEAST_ALPHA = 1e-3
"""Without L1 no λ makes every weight zero, so the path starts as if α were this, as in glmnet."""


class ElasticNet:
    """Mean cross-entropy + λ·((1 − α)/2·‖θ‖₂² + α·‖θ‖₁), with the biases left free.

    A position holds each class's weights θ on the centred inputs, then its bias. The
    rows themselves are never centred or copied.
    """

    def __init__(self, examples: Examples, classes: int, config: LogisticConfig) -> None:
        self.config = config
        self.classes = classes
        self.count = len(examples)
        self.class_sizes = examples.labels.bincount(minlength=classes)
        batch = max(1, VALUES_AT_ONCE // max(classes, examples.images.shape[1]))
        self.batches = [examples[start : start + batch] for start in range(0, self.count, batch)]
        self.mean = torch.stack([rows.sum(dim=0) for rows, _ in self._rows()]).sum(0) / self.count
        is_weight = self.mean.new_ones(classes, len(self.mean) + 1)
        is_weight[:, -1] = 0
        self.is_weight = is_weight.flatten()

    def without_weights(self) -> Tensor:
        """The best position at which every weight is zero."""
        position = self.mean.new_zeros(self.classes, len(self.mean) + 1)
        position[:, -1] = self.class_sizes.clamp(min=0.5).log()
        return position.flatten()

    def penalties(self) -> Tensor:
        """The values of λ to fit at, falling from the least at which every weight is zero."""
        if self.config.penalty is not None:
            return torch.tensor([self.config.penalty])
        steepest = float(self._smooth_part(0, self.without_weights()).gradient.abs().max())
        first = max(steepest, 1e-6) / max(self.config.alpha, LEAST_ALPHA)
        return first * self.config.path_end ** torch.linspace(0, 1, self.config.path_length)

    def descend(self, position: Tensor, penalty: float) -> Iterator[Point]:
        """The start, then ever better points until they level off."""
        alpha = self.config.alpha
        smooth_part = partial(self._smooth_part, penalty * (1 - alpha))
        points = orthant_wise_bfgs(smooth_part, position, penalty * alpha * self.is_weight)
        values: list[float] = []
        for point in islice(points, self.config.iterations + 1):
            yield point
            values.append(point.value)
            if len(values) > 3 and values[-4] - point.value < self.config.tolerance * point.value:
                return

    def weight_and_bias(self, position: Tensor) -> tuple[Tensor, Tensor]:
        """A position as the weights (C, D) and biases (C,) that apply to the rows as they are."""
        table = position.view(self.classes, -1)
        weight = table[:, :-1]
        return weight, table[:, -1] - weight @ self.mean

    def position_of(self, weight: Tensor, bias: Tensor) -> Tensor:
        return torch.column_stack([weight, bias + weight @ self.mean]).flatten()

    def _smooth_part(self, l2: float, position: Tensor) -> Point:
        weight, bias = self.weight_and_bias(position)
        loss = position.new_zeros((), dtype=torch.float64)
        by_weight, by_bias = torch.zeros_like(weight), torch.zeros_like(bias)
        for rows, labels in self._rows():
            logs = products(rows, weight, bias).T.contiguous().log_softmax(dim=0)
            truth = logs.gather(0, labels[None])
            loss -= truth.sum()
            # The floor keeps out denormal numbers, with which products are very slow.
            errors = logs.clamp_(min=-40).exp_().scatter_(0, labels[None], truth.expm1())
            by_weight.addmm_(errors, rows)
            by_bias += errors.sum(dim=1)
        by_weight -= by_bias[:, None] * self.mean
        gradient = torch.column_stack([by_weight, by_bias]).flatten() / self.count
        weights = position * self.is_weight
        value = float(loss) / self.count + l2 / 2 * float(weights @ weights)
        return Point(position, value, gradient + l2 * weights)

    def _rows(self) -> Iterator[tuple[Tensor, Tensor]]:
        return ((as_float(batch.images), batch.labels) for batch in self.batches)
