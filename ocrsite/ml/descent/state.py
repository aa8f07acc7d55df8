"""Everything that changes during a descent, and so all that a checkpoint must hold."""

import torch
from torch import Tensor, nn

from ocrsite.ml.descent.optimisers import optimisers_for
from ocrsite.ml.descent.plan import Plan
from ocrsite.ml.tensors import Tensors
from ocrsite.ml.training_data import Examples


class State:
    def __init__(self, network: nn.Module, plan: Plan, training: Examples) -> None:
        self.network = network
        self.plan = plan
        self.examples = len(training)
        self.device = training.labels.device
        self.optimisers = optimisers_for(network.parameters(), plan)
        self.generator = torch.Generator(self.device).manual_seed(int(torch.randint(2**62, ())))
        self.queue = torch.empty(0, dtype=torch.int64, device=self.device)
        self.step = 0

    def draw(self, count: int) -> Tensor:
        """The indices of the next examples. Each epoch takes every one once, in a new order."""
        while len(self.queue) < count:
            epoch = torch.randperm(self.examples, generator=self.generator, device=self.device)
            self.queue = torch.cat([self.queue, epoch])
        drawn, self.queue = self.queue[:count], self.queue[count:]
        return drawn

    def step_down(self, cost: Tensor) -> None:
        """Update the weights against the gradient of `cost`, which stays on them afterwards."""
        self.network.zero_grad()
        cost.backward()
        with torch.no_grad():
            for optimiser in self.optimisers:
                optimiser.step(self.plan.rate_at(self.step))
        self.step += 1

    def save(self) -> Tensors:
        tensors = {
            **self._learned(),
            "step": torch.tensor(self.step),
            "queue": self.queue,
            f"random.{self.device.type}": self.generator.get_state(),
            "random.global": torch.get_rng_state(),
        }
        return {
            name: each.to("cpu", copy=True, memory_format=torch.contiguous_format)
            for name, each in tensors.items()
        }

    def restore(self, saved: Tensors) -> None:
        """Go on from `save`. On another kind of device the random numbers start afresh."""
        for name, tensor in self._learned().items():
            tensor.copy_(saved[name])
        self.step = int(saved["step"])
        self.queue = saved["queue"].to(self.device)
        torch.set_rng_state(saved["random.global"])
        if (random := saved.get(f"random.{self.device.type}")) is not None:
            self.generator.set_state(random)

    def _learned(self) -> Tensors:
        moments = (tensor for optimiser in self.optimisers for tensor in optimiser.state)
        return {
            **self.network.state_dict(prefix="network."),
            **{f"optimiser.{number}": tensor for number, tensor in enumerate(moments)},
        }
