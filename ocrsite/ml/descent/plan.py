"""How long and how fast to descend."""

from dataclasses import dataclass
from typing import Literal

OptimiserName = Literal["muon", "adamw", "sgd"]
Schedule = Literal["constant", "one-cycle"]
WARM_UP_SHARE = 0.15


@dataclass(frozen=True, kw_only=True)
class Plan:
    steps: int
    batch: int
    optimiser: OptimiserName
    learning_rate: float
    schedule: Schedule = "one-cycle"
    momentum: float = 0.9
    l2: float = 0.0
    """Spares the biases. SGD adds it to the gradient; the others decay the weights by it."""
    mixed_precision: bool = True
    """Whether a device that multiplies bfloat16 natively does so."""
    focus: float = 1.0
    """How many times as often the hardest examples are drawn."""
    favour_rare: bool = False
    """Whether the examples of rare classes are drawn more often."""

    def rate_at(self, step: int) -> float:
        """One cycle (Smith 2018) is a straight rise to the full rate, then a straight fall."""
        if self.schedule == "constant":
            return self.learning_rate
        done = (step + 0.5) / self.steps
        return self.learning_rate * min(done / WARM_UP_SHARE, (1 - done) / (1 - WARM_UP_SHARE))
