"""Replaying a training step as one CUDA graph.

A step of a small network is some 150 kernels, which take far longer to launch than to run.
"""

from collections.abc import Callable

import torch
from torch import Tensor

Step = Callable[[Tensor, Tensor], tuple[Tensor, ...]]


class Replayed:
    """A step that always gets tensors of one shape, and reads nothing else from Python that varies.

    The first call runs it as it is, which lets the libraries pick and load their kernels.
    """

    def __init__(self, step: Step) -> None:
        self.step = step
        self.graph = torch.cuda.CUDAGraph()
        self.arguments: list[Tensor] = []
        self.results: tuple[Tensor, ...] = ()

    def __call__(self, *arguments: Tensor) -> tuple[Tensor, ...]:
        if not self.arguments:
            self.arguments = [each.clone() for each in arguments]
            return self.step(*arguments)
        if not self.results:
            with torch.cuda.graph(self.graph, capture_error_mode="thread_local"):
                self.results = self.step(*self.arguments)
        for place, argument in zip(self.arguments, arguments, strict=True):
            place.copy_(argument)
        self.graph.replay()
        return tuple(each.clone() for each in self.results)
