"""The layers, and the loss on their outputs."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.descent import squared_error
from ocrsite.ml.families.mlp.config import MlpConfig

UNITS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": torch.relu,
    "logistic": torch.sigmoid,
    "tanh": torch.tanh,
    "scaled-tanh": lambda sums: 1.7159 * torch.tanh(sums * (2 / 3)),
    "softmax": lambda sums: sums.softmax(dim=-1),
    "linear": lambda sums: sums,
}


class Perceptron(nn.Module):
    """Inputs (N, D) to the sums (N, C) that enter the output units.

    Every kind of output unit keeps their order, so the largest sum is also the nearest class code.
    """

    def __init__(self, config: MlpConfig, widths: Sequence[int]) -> None:
        super().__init__()
        self.config = config
        self.off = -1.0 if config.coding == "-1/1" else 0.0
        self.weights = nn.ParameterList(torch.zeros(new, old) for old, new in pairwise(widths))
        self.biases = nn.ParameterList(torch.zeros(width) for width in widths[1:])

    def randomise(self) -> None:
        for weight, bias in zip(self.weights, self.biases, strict=True):
            bound = self.config.initial_gain * math.sqrt(6 / sum(weight.shape))
            nn.init.uniform_(weight, -bound, bound)
            nn.init.uniform_(bias, -bound, bound)

    def forward(self, rows: Tensor) -> Tensor:
        return self.trace(rows)[1][-1]

    def trace(self, rows: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """What enters each layer, and the weighted sums that it forms."""
        inputs: list[Tensor] = []
        sums: list[Tensor] = []
        for weight, bias in zip(self.weights, self.biases, strict=True):
            inputs.append(UNITS[self.config.units](sums[-1]) if sums else rows)
            sums.append(F.linear(inputs[-1], weight, bias))
        return inputs, sums

    def outputs(self, sums: Tensor) -> Tensor:
        return UNITS[self.config.output](sums)

    def loss(self, sums: Tensor, labels: Tensor) -> Tensor:
        if self.config.loss == "squared-error":
            return squared_error(self.outputs(sums), labels, self.off)
        if self.config.output == "softmax":
            return F.cross_entropy(sums, labels)
        # (1 + tanh z) / 2 is the logistic function of 2z.
        logits = 2 * sums if self.config.output == "tanh" else sums
        targets = F.one_hot(labels, sums.shape[1]).to(sums)
        return F.binary_cross_entropy_with_logits(logits, targets, reduction="sum") / len(labels)
