"""What descent minimises. Cross-entropy is PyTorch's own `F.cross_entropy`."""

from collections.abc import Callable

import torch
from torch import Tensor

Loss = Callable[[Tensor, Tensor], Tensor]
"""A network's outputs (N, C) and the labels (N,) to a mean over the N images."""


def squared_error(outputs: Tensor, labels: Tensor, off: float = 0.0) -> Tensor:
    """Half the squared distance from the class's code: 1 for the class, `off` for the others."""
    codes = torch.full_like(outputs, off).scatter_(1, labels[:, None], 1.0)
    return (outputs - codes).square().sum() / (2 * len(labels))
