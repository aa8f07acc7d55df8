"""Points of a function, and finding a good one along a line."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

SUFFICIENT_DECREASE = 1e-4
MOST_TRIALS = 20


@dataclass(frozen=True, eq=False)
class Point:
    """A position (P,), with the function's value and gradient there."""

    position: Tensor
    value: float
    gradient: Tensor


Objective = Callable[[Tensor], Point]


def search_line(
    objective: Objective, start: Point, direction: Tensor, step: float, flatness: float
) -> Point | None:
    """A lower point whose slope is at most `flatness` of the start's: the strong Wolfe conditions.

    Failing that, the last lower point that was found, if any.
    """
    first_slope = float(start.gradient @ direction)
    if not first_slope < 0:
        return None
    low, low_slope, high, high_slope = 0.0, first_slope, math.inf, 0.0
    lower = None
    for _ in range(MOST_TRIALS):
        point = objective(start.position + step * direction)
        slope = float(point.gradient @ direction)
        fell = point.value < start.value + SUFFICIENT_DECREASE * step * first_slope
        if fell:
            lower = point
            if abs(slope) <= -flatness * first_slope:
                break
        if fell and slope < 0:
            low, low_slope = step, slope
        else:
            high, high_slope = step, slope
        # Aim for where the slope would cross zero, but keep clear of both ends.
        share = low_slope / (low_slope - high_slope) if high_slope > 0 else 0.5
        step = 3 * step if high == math.inf else low + (high - low) * min(max(share, 0.1), 0.9)
    return lower
