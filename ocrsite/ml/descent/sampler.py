"""Which examples come next. Nothing here waits for the device."""

import torch
import torch.nn.functional as F
from torch import Generator, Tensor

from ocrsite.ml.descent.plan import Plan

HARD_SHARE = 0.25
RARE_SHARE = 0.2
"""A class is rare below this share of the mean class's size, and is drawn as if it had that."""


class Sampler:
    """Deals out epochs. Unless the plan favours some examples, each holds every example once."""

    def __init__(self, labels: Tensor, plan: Plan, generator: Generator) -> None:
        self.focus = plan.focus
        self.generator = generator
        self.weights = torch.ones_like(labels, dtype=torch.float64)
        if plan.favour_rare:
            sizes = labels.bincount()
            self.weights *= (RARE_SHARE * len(labels) / len(sizes) / sizes[labels]).clamp(min=1)
        self.losses = torch.zeros_like(labels, dtype=torch.float32)
        self.queue = labels.new_empty(0)

    def draw(self, count: int) -> Tensor:
        """The indices of the next examples."""
        while len(self.queue) < count:
            self.queue = torch.cat([self.queue, self._epoch()])
        drawn, self.queue = self.queue[:count], self.queue[count:]
        return drawn

    def observe(self, drawn: Tensor, logits: Tensor, labels: Tensor) -> None:
        """Remember how hard these were. One easy visit only halves the memory of a hard one."""
        self.losses[drawn] /= 2
        losses = F.cross_entropy(logits.float(), labels, reduction="none")
        self.losses.scatter_reduce_(0, drawn, losses, "amax")

    def _epoch(self) -> Tensor:
        """Systematic sampling: evenly spaced marks on the weights laid end to end, shuffled."""
        count, device = len(self.weights), self.weights.device
        hard = self.losses > self.losses.kthvalue(count - int(count * HARD_SHARE)).values
        ends = (self.weights * (1 + hard * (self.focus - 1))).cumsum(0)
        order = torch.randperm(count, generator=self.generator, device=device)
        offset = torch.rand((), generator=self.generator, device=device, dtype=torch.float64)
        return torch.searchsorted(ends[:-1], (order + offset) * (ends[-1] / count), right=True)
