"""What a distortion is, and the register that each one adds itself to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import torch
from torch import Generator, Tensor

Severity = Tensor | float
"""One value for the whole batch, which is the faster, or a tensor (N,) with one for each image."""

FunctionT = TypeVar("FunctionT", bound=Callable[..., Tensor])

REFERENCE_SIDE_PX = 28
"""Lengths in pixels are declared for MNIST's images, and follow the size of any other."""


@dataclass(frozen=True)
class Axis:
    """A distortion's severities: all that make sense, and those that a report covers by default."""

    unit: str
    limits: tuple[float, float]
    usual: tuple[float, float]
    step: float = 1
    """The finest change worth making: every severity in a report is a multiple of it."""
    neutral: float = 0
    """The severity that leaves an image as it is."""

    def for_side(self, side_px: int) -> Self:
        """This axis for images of another size."""
        if self.unit != "px":
            return self

        def resized(span: tuple[float, float]) -> tuple[float, float]:
            low, high = (self.snap(end * side_px / REFERENCE_SIDE_PX) for end in span)
            return low, max(high, self.step)

        return replace(self, limits=resized(self.limits), usual=resized(self.usual))

    def snap(self, severity: float) -> float:
        return round(round(severity / self.step) * self.step, 6)

    def format(self, severity: float) -> str:
        space = "" if self.unit in ("°", "%", "×") else " "
        return f"{severity:g}{space}{self.unit}".replace("-", "−")


@dataclass(frozen=True)
class Distortion:
    """A function of images (N, 1, H, W) float32 in [0, 1], a `Severity` and a generator.

    It returns new images and leaves its input alone. What it draws from the generator does not
    depend on the severity, so under one seed a higher severity is more of the same damage.
    """

    name: str
    title: str
    summary: str
    axis: Axis
    function: Callable[..., Tensor]
    takes_others: bool

    def __call__(
        self,
        images: Tensor,
        severity: Severity,
        generator: Generator | None = None,
        others: Tensor | None = None,
    ) -> Tensor:
        """`others` holds an image of another class for each, for the distortions that mix two."""
        extra = (others,) if self.takes_others else ()
        return self.function(images, severity, generator, *extra)


DISTORTIONS: dict[str, Distortion] = {}


def register(
    name: str, title: str, summary: str, axis: Axis, *, takes_others: bool = False
) -> Callable[[FunctionT], FunctionT]:
    """Offer the decorated function in reports, on sliders and on the command line."""

    def add(function: FunctionT) -> FunctionT:
        DISTORTIONS[name] = Distortion(name, title, summary, axis, function, takes_others)
        return function

    return add


def per_image(severity: Severity, images: Tensor) -> Tensor:
    """A severity as (N, 1, 1, 1) or (1, 1, 1, 1), to broadcast over `images`."""
    return torch.as_tensor(severity, dtype=images.dtype, device=images.device).reshape(-1, 1, 1, 1)


def draw(
    images: Tensor,
    generator: Generator | None,
    shape: tuple[int, ...] = (1, 1, 1),
    sample: Callable[..., Tensor] = torch.rand,
) -> Tensor:
    """Random numbers (N, *shape) beside `images`, by default one in [0, 1) for each.

    They are drawn on the generator's device, so one on the CPU gives a GPU the same images.
    """
    device = images.device if generator is None else generator.device
    return sample(len(images), *shape, generator=generator, device=device).to(images)


def uniform(images: Tensor, low: float, high: float, generator: Generator | None = None) -> Tensor:
    """A severity (N,) for each image, between `low` and `high`."""
    return draw(images, generator, ()) * (high - low) + low


def pixel_centres(images: Tensor) -> tuple[Tensor, Tensor]:
    """x (1, W), rightwards, and y (H, 1), downwards, in pixels from the middle of the image."""
    y, x = (
        torch.arange(side, dtype=images.dtype, device=images.device) - (side - 1) / 2
        for side in images.shape[-2:]
    )
    return x[None, :], y[:, None]
