"""How long and how fast to descend."""

from dataclasses import dataclass
from typing import Literal

Schedule = Literal["constant", "one-cycle"]
WARM_UP_SHARE = 0.15


@dataclass(frozen=True, kw_only=True)
class Plan:
    """`l2` spares biases and gains. SGD adds it to the gradient; AdamW decays the weights by it.

    With `mixed_precision`, a device that multiplies bfloat16 natively does so.
    """

    steps: int
    batch: int
    optimiser: Literal["sgd", "adamw"]
    learning_rate: float
    schedule: Schedule = "one-cycle"
    momentum: float = 0.9
    l2: float = 0.0
    mixed_precision: bool = True

    def rate_at(self, step: int) -> float:
        """One cycle (Smith 2018) is a straight rise to the full rate, then a straight fall."""
        if self.schedule == "constant":
            return self.learning_rate
        done = (step + 0.5) / self.steps
        return self.learning_rate * min(done / WARM_UP_SHARE, (1 - done) / (1 - WARM_UP_SHARE))
