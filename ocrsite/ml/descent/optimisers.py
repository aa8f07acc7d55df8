"""Update rules, with their state as plain tensors that a checkpoint can hold.

SGD and AdamW call PyTorch's fused kernels directly: the classes in `torch.optim` would import the
compiler, which takes a second and is never used.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace

import torch
from torch import Tensor
from torch.optim.adamw import adamw
from torch.optim.sgd import sgd

from ocrsite.ml.descent.plan import Plan
from ocrsite.ml.tensors import mixed_precision

NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
"""Muon's coefficients of x, x³ and x⁵: a polynomial that lifts small singular values quickly."""
ADAMW_RATE_BESIDE_MUON = 0.25


class Optimiser(ABC):
    """Updates a group of parameters that follow one plan. `state` is changed in place."""

    state: list[Tensor]

    def __init__(self, parameters: list[Tensor], plan: Plan) -> None:
        self.parameters = parameters
        self.plan = plan
        self.velocities = [torch.zeros_like(each) for each in parameters]
        self.state = [*self.velocities]

    @property
    def gradients(self) -> list[Tensor]:
        return [each.grad for each in self.parameters if each.grad is not None]

    @abstractmethod
    def step(self, rate: float) -> None: ...


class Sgd(Optimiser):
    def step(self, rate: float) -> None:
        sgd(
            self.parameters,
            self.gradients,
            [*self.velocities],
            fused=True,
            lr=rate,
            momentum=self.plan.momentum,
            weight_decay=self.plan.l2,
            dampening=0.0,
            nesterov=False,
            maximize=False,
        )


class AdamW(Optimiser):
    def __init__(self, parameters: list[Tensor], plan: Plan) -> None:
        super().__init__(parameters, plan)
        self.squares = [torch.zeros_like(each) for each in parameters]
        self.counts = [each.new_zeros(()) for each in parameters]
        self.state += [*self.squares, *self.counts]

    def step(self, rate: float) -> None:
        adamw(
            self.parameters,
            self.gradients,
            self.velocities,
            self.squares,
            [],
            self.counts,
            fused=True,
            lr=rate,
            beta1=self.plan.momentum,
            beta2=0.99,
            eps=1e-8,
            weight_decay=self.plan.l2,
            amsgrad=False,
            maximize=False,
        )


class Muon(Optimiser):
    """Nesterov momentum, with each layer's update made orthogonal (Jordan et al. 2024).

    A gradient is dominated by a few directions; this moves along all of them alike.
    """

    def step(self, rate: float) -> None:
        momentum = self.plan.momentum
        for weight, gradient, velocity in zip(
            self.parameters, self.gradients, self.velocities, strict=True
        ):
            velocity.lerp_(gradient, 1 - momentum)
            with mixed_precision(weight.device, self.plan.mixed_precision):
                update = orthogonalise(gradient.lerp(velocity, momentum).flatten(1))
            weight.mul_(1 - rate * self.plan.l2).sub_(update.reshape(weight.shape), alpha=rate)


def orthogonalise(matrix: Tensor) -> Tensor:
    """`matrix` with its singular values brought near 1, by three Newton-Schulz steps."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    first, third, fifth = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(3):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=third, alpha=fifth)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=first)
    return matrix


def optimisers_for(parameters: Iterable[Tensor], plan: Plan) -> list[Optimiser]:
    """Share out a network's parameters, whose last matrix is its output layer."""
    learned = [each for each in parameters if each.requires_grad]
    weights = [each for each in learned if each.ndim > 1]
    biases = [each for each in learned if each.ndim <= 1]
    if plan.optimiser == "muon":
        beside = replace(plan, learning_rate=plan.learning_rate * ADAMW_RATE_BESIDE_MUON, l2=0.0)
        return [Muon(weights[:-1], plan), AdamW([weights[-1], *biases], beside)]
    kind = Sgd if plan.optimiser == "sgd" else AdamW
    return [kind(weights, plan), kind(biases, replace(plan, l2=0.0))]
