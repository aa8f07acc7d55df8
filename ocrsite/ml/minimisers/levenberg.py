"""The Levenberg–Marquardt method, for sums of squares."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor

from ocrsite.ml.minimisers.line_search import Objective, Point

LEAST_DAMPING = 1e-7
MOST_DAMPING = 1e6


def levenberg_marquardt(
    objective: Objective, curvature: Callable[[Tensor], Tensor], position: Tensor
) -> Iterator[Point]:
    """`curvature` gives JᵀJ (P, P) at a position. Damping grows until a step goes downhill."""
    point, damping = objective(position), 0.1
    while True:
        matrix = curvature(point.position)
        diagonal = matrix.diagonal().clone()
        while damping <= MOST_DAMPING:
            matrix.diagonal().copy_(diagonal + damping)
            factor, failed = torch.linalg.cholesky_ex(matrix)
            if not failed:
                step = torch.cholesky_solve(point.gradient[:, None], factor)[:, 0]
                if (found := objective(point.position - step)).value < point.value:
                    break
            damping *= 4
        else:
            return
        damping = max(damping / 3, LEAST_DAMPING)
        yield (point := found)
