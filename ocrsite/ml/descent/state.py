"""Everything that changes during a descent, and so all that a checkpoint must hold."""

import torch
from torch import Tensor, nn

from ocrsite.ml.descent.optimisers import optimisers_for
from ocrsite.ml.descent.plan import Plan
from ocrsite.ml.descent.sampler import Sampler
from ocrsite.ml.tensors import Tensors, snapshot
from ocrsite.ml.training_data import Examples


class State:
    def __init__(self, network: nn.Module, plan: Plan, training: Examples) -> None:
        self.network = network
        self.device = training.labels.device
        self.optimisers = optimisers_for(network.parameters(), plan)
        self.generator = torch.Generator(self.device).manual_seed(int(torch.randint(2**62, ())))
        self.sampler = Sampler(training.labels, plan, self.generator)
        self.step = 0

    def step_down(self, cost: Tensor) -> None:
        """Update the weights against the gradient of `cost`, which stays on them afterwards."""
        self.network.zero_grad()
        cost.backward()
        with torch.no_grad():
            for optimiser in self.optimisers:
                optimiser.step(optimiser.plan.rate_at(self.step))
        self.step += 1

    def save(self) -> Tensors:
        return snapshot(
            {
                **self._learned(),
                "step": torch.tensor(self.step),
                "queue": self.sampler.queue,
                f"random.{self.device.type}": self.generator.get_state(),
                "random.global": torch.get_rng_state(),
            }
        )

    def restore(self, saved: Tensors) -> None:
        """Go on from `save`. On another kind of device the random numbers start afresh."""
        for name, tensor in self._learned().items():
            tensor.copy_(saved[name])
        self.step = int(saved["step"])
        self.sampler.queue = saved["queue"].to(self.device)
        torch.set_rng_state(saved["random.global"])
        if (random := saved.get(f"random.{self.device.type}")) is not None:
            self.generator.set_state(random)

    def _learned(self) -> Tensors:
        moments = (tensor for optimiser in self.optimisers for tensor in optimiser.state)
        return {
            **self.network.state_dict(prefix="network."),
            **{f"optimiser.{number}": tensor for number, tensor in enumerate(moments)},
            "losses": self.sampler.losses,
        }
