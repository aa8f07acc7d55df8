"""Minimisers that need only the gradient (Nocedal and Wright 2006, chapters 3, 5, 6 and 7)."""

from collections import deque
from collections.abc import Callable, Iterator

import torch
from torch import Tensor

from ocrsite.ml.minimisers.line_search import (
    MOST_TRIALS,
    SUFFICIENT_DECREASE,
    Objective,
    Point,
    search_line,
)

REMEMBERED_STEPS = 10


def steepest_descent(objective: Objective, position: Tensor) -> Iterator[Point]:
    return _follow_gradient(objective, position, lambda old, new: 0.0, flatness=0.9)


def conjugate_gradient(objective: Objective, position: Tensor) -> Iterator[Point]:
    """Polak and Ribière's, restarted whenever its factor turns negative."""

    def carried(old: Tensor, new: Tensor) -> float:
        return max(0.0, float(new @ (new - old) / (old @ old)))

    return _follow_gradient(objective, position, carried, flatness=0.2)


def bfgs(objective: Objective, position: Tensor) -> Iterator[Point]:
    """It keeps a P×P estimate of the inverse Hessian."""
    point = objective(position)
    inverse = torch.eye(len(position), dtype=position.dtype, device=position.device)
    while found := search_line(objective, point, -(inverse @ point.gradient), 1.0, flatness=0.9):
        moved, turned = found.position - point.position, found.gradient - point.gradient
        if (curvature := moved @ turned) > 0:
            guess = inverse @ turned
            change = (moved * (1 + turned @ guess / curvature) / 2 - guess) / curvature
            inverse.addmm_(torch.stack([change, moved], dim=1), torch.stack([moved, change]))
        yield (point := found)


def limited_bfgs(objective: Objective, position: Tensor) -> Iterator[Point]:
    point, history = objective(position), _History()
    while found := search_line(objective, point, history.descent(point.gradient), 1.0, 0.9):
        history.add(point, found)
        yield (point := found)


def orthant_wise_bfgs(objective: Objective, position: Tensor, l1: Tensor) -> Iterator[Point]:
    """Minimise `objective` plus Σ l1·|position|, reaching exact zeros (Andrew and Gao 2007).

    Its points, of which the first is the start, include that penalty. Their gradient is the
    shortest subgradient, which vanishes at the minimum.
    """

    def penalised(smooth: Point) -> Point:
        position, gradient = smooth.position, smooth.gradient
        pull = torch.where(position == 0, -gradient.clamp(-l1, l1), l1 * position.sign())
        return Point(position, smooth.value + float(l1 @ position.abs()), gradient + pull)

    smooth, history = objective(position), _History()
    while True:
        yield (point := penalised(smooth))
        orthant = torch.where(point.position == 0, -point.gradient, point.position).sign()
        direction = history.descent(point.gradient, free=(orthant != 0) | (l1 == 0))
        for _ in range(MOST_TRIALS):
            position = point.position + direction
            found = objective(position * ((position * orthant > 0) | (l1 == 0)))
            expected = min(0, float(point.gradient @ (found.position - point.position)))
            if penalised(found).value < point.value + SUFFICIENT_DECREASE * expected:
                break
            direction = direction / 3
        else:
            return
        history.add(smooth, found)
        smooth = found


class _History:
    """The last few steps, which stand in for the inverse Hessian."""

    def __init__(self) -> None:
        self.steps: deque[tuple[Tensor, Tensor]] = deque(maxlen=REMEMBERED_STEPS)

    def add(self, old: Point, new: Point) -> None:
        self.steps.append((new.position - old.position, new.gradient - old.gradient))

    def descent(self, gradient: Tensor, free: Tensor | None = None) -> Tensor:
        """The quasi-Newton direction, by the two-loop recursion over the `free` coordinates."""
        direction, scale, corrections = -gradient, None, []
        for moved, turned in reversed(self.steps):
            if free is not None:
                moved, turned = moved * free, turned * free
            if (curvature := float(moved @ turned)) > 1e-30:
                share = float(moved @ direction) / curvature
                direction.sub_(turned, alpha=share)
                scale = scale or curvature / float(turned.double().square().sum())
                corrections.append((moved, turned, curvature, share))
        direction *= scale or 1 / max(1, float(gradient.norm()))
        for moved, turned, curvature, share in reversed(corrections):
            direction.add_(moved, alpha=share - float(turned @ direction) / curvature)
        return direction


def _follow_gradient(
    objective: Objective,
    position: Tensor,
    carried: Callable[[Tensor, Tensor], float],
    flatness: float,
) -> Iterator[Point]:
    """Go against the gradient, plus the `carried` share of the previous direction."""
    point = objective(position)
    direction, step = -point.gradient, 1.0
    while found := search_line(objective, point, direction, step, flatness):
        direction = carried(point.gradient, found.gradient) * direction - found.gradient
        if not direction @ found.gradient < 0:
            direction = -found.gradient
        # Expect to fall as far as last time.
        step = float(2 * (found.value - point.value) / (direction @ found.gradient))
        yield (point := found)
