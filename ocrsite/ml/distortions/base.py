"""What a distortion is, and the register that each one adds itself to."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Generator, Tensor

from ocrsite.ml.severity import Axis

Severity = Tensor | float
"""One value for the whole batch, which is the faster, or a tensor (N,) with one for each image."""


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


def register[FunctionT: Callable[..., Tensor]](
    name: str, title: str, summary: str, axis: Axis, *, takes_others: bool = False
) -> Callable[[FunctionT], FunctionT]:
    """Offer the decorated function in reports, on sliders and on the command line."""

    def add(function: FunctionT) -> FunctionT:
        DISTORTIONS[name] = Distortion(name, title, summary, axis, function, takes_others)
        return function

    return add


def per_image(severity: Severity, images: Tensor) -> Tensor:
    """A severity as (N, 1, 1, 1) or (1, 1, 1, 1), to broadcast over `images`."""
    if isinstance(severity, Tensor):
        return severity.to(images).reshape(-1, 1, 1, 1)
    # Filling in place spares a GPU the wait for a copy from the host.
    return images.new_full((1, 1, 1, 1), severity)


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
