"""PyTorch's fused update kernels, with their state as plain tensors that a checkpoint can hold.

The classes in `torch.optim` would import the compiler, which takes a second and is never used.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adamw import adamw
from torch.optim.sgd import sgd

from ocrsite.ml.descent.plan import Plan


class Optimiser(ABC):
    """Updates a group of parameters that share one L2 penalty. `state` is changed in place."""

    state: list[Tensor]

    def __init__(self, parameters: list[Tensor], momentum: float, l2: float) -> None:
        self.parameters = parameters
        self.momentum = momentum
        self.l2 = l2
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
            momentum=self.momentum,
            weight_decay=self.l2,
            dampening=0.0,
            nesterov=False,
            maximize=False,
        )


class AdamW(Optimiser):
    def __init__(self, parameters: list[Tensor], momentum: float, l2: float) -> None:
        super().__init__(parameters, momentum, l2)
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
            beta1=self.momentum,
            beta2=0.99,
            eps=1e-8,
            weight_decay=self.l2,
            amsgrad=False,
            maximize=False,
        )


def optimisers_for(parameters: Iterable[Tensor], plan: Plan) -> list[Optimiser]:
    """One for the weights, and one without the penalty for biases and gains."""
    kind = {"sgd": Sgd, "adamw": AdamW}[plan.optimiser]
    learned = [each for each in parameters if each.requires_grad]
    weights = [each for each in learned if each.ndim > 1]
    others = [each for each in learned if each.ndim <= 1]
    return [kind(weights, plan.momentum, plan.l2), kind(others, plan.momentum, 0.0)]
