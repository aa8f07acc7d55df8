"""Training a perceptron with a minimiser that takes all its weights as one vector."""

import math
from collections.abc import Iterator
from itertools import islice

import torch
from torch import Tensor
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from ocrsite.ml.families.mlp.network import Perceptron
from ocrsite.ml.families.vector import Watch
from ocrsite.ml.minimisers import gradient
from ocrsite.ml.minimisers.genetic import evolve
from ocrsite.ml.minimisers.levenberg import levenberg_marquardt
from ocrsite.ml.minimisers.line_search import Point
from ocrsite.ml.tensors import as_float
from ocrsite.ml.training_data import Examples

BY_GRADIENT = {
    "steepest-descent": gradient.steepest_descent,
    "conjugate-gradient": gradient.conjugate_gradient,
    "bfgs": gradient.bfgs,
    "l-bfgs": gradient.limited_bfgs,
}
ROWS_AT_ONCE = 1024
MOST_JACOBIAN_ROWS = 16_384
MOST_FITNESS_ROWS = 1024


def minimise(network: Perceptron, training: Examples, watch: Watch) -> None:
    """Train `network` in place."""
    problem = Problem(network, training)
    iterations = math.ceil(network.config.epochs or 1)
    best = parameters_to_vector(network.parameters()).detach()
    for count, (position, loss, norm) in enumerate(islice(problem.steps(best), iterations), 1):
        problem.move_to(best := position)
        watch.step(count / iterations, loss, norm)
    # A search that found nothing better leaves the network at its last trial.
    problem.move_to(best)


class Problem:
    """The mean loss plus l2/2·‖weights‖², as a function of all weights and then all biases."""

    def __init__(self, network: Perceptron, training: Examples) -> None:
        self.network = network
        self.training = training
        self.parameters = list(network.parameters())
        l2 = network.config.l2 or 0
        self.l2 = parameters_to_vector(
            torch.full_like(each, l2 if each.ndim > 1 else 0) for each in self.parameters
        )

    def steps(self, start: Tensor) -> Iterator[tuple[Tensor, float, float | None]]:
        """Ever better positions, each with its loss and the length of its gradient."""
        optimiser = self.network.config.optimiser
        if optimiser == "genetic":
            sample = self.training[torch.randperm(len(self.training))[:MOST_FITNESS_ROWS]]
            generations = evolve(lambda positions: self.costs(positions, sample), start)
            return ((position, cost, None) for position, cost in generations)
        if optimiser == "levenberg-marquardt":
            points = levenberg_marquardt(self.point_at, self.curvature, start)
        else:
            points = BY_GRADIENT[optimiser](self.point_at, start)
        return ((point.position, point.value, float(point.gradient.norm())) for point in points)

    def move_to(self, position: Tensor) -> None:
        vector_to_parameters(position, self.parameters)

    def point_at(self, position: Tensor) -> Point:
        self.move_to(position)
        slope = self.l2 * position
        value = (slope @ position / 2).double()
        for start in range(0, len(self.training), ROWS_AT_ONCE):
            batch = self.training[start : start + ROWS_AT_ONCE]
            loss = self.network.loss(self.network(as_float(batch.images)), batch.labels)
            loss = loss * (len(batch) / len(self.training))
            slope += parameters_to_vector(torch.autograd.grad(loss, self.parameters))
            value += loss.detach()
        return Point(position, float(value), slope)

    def curvature(self, position: Tensor) -> Tensor:
        """JᵀJ plus the penalty. J has a row for each image and output, or for a sample of those."""
        self.move_to(position)
        classes = len(self.network.biases[-1])
        pairs = len(self.training) * classes
        if pairs > MOST_JACOBIAN_ROWS:
            drawn = torch.randint(pairs, (MOST_JACOBIAN_ROWS,), device=position.device)
        else:
            drawn = torch.arange(pairs, device=position.device)
        matrix = self.l2.diag()
        for some in drawn.split(ROWS_AT_ONCE):
            jacobian = self._jacobian(
                as_float(self.training.images[some // classes]), some % classes
            )
            matrix.addmm_(jacobian.T, jacobian, alpha=classes / len(drawn))
        return matrix

    @torch.no_grad()
    def costs(self, positions: Tensor, sample: Examples) -> Tensor:
        rows, losses = as_float(sample.images), []
        for position in positions:
            self.move_to(position)
            losses.append(self.network.loss(self.network(rows), sample.labels))
        return torch.stack(losses) + positions.square() @ self.l2 / 2

    def _jacobian(self, rows: Tensor, outputs: Tensor) -> Tensor:
        """(N, P): how one chosen output for each row changes with every weight and bias."""
        inputs, sums = self.network.trace(rows)
        chosen = self.network.outputs(sums[-1]).gather(1, outputs[:, None])
        deltas = torch.autograd.grad(chosen.sum(), sums)
        by_weight = [
            (delta[:, :, None] * entering.detach()[:, None]).flatten(1)
            for delta, entering in zip(deltas, inputs, strict=True)
        ]
        return torch.cat([*by_weight, *deltas], dim=1)
