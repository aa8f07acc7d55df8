"""Varying the training images, so that a network never sees quite the same one twice."""

from dataclasses import dataclass
from functools import partial

from torch import Generator, Tensor

from ocrsite.ml.distortions import DISTORTIONS, uniform, warp

ANGLE_DEG, SCALE, SHEAR_DEG, SHIFT_SHARE = 12, 0.12, 10, 0.07
"""The reach of a variation of 1, each way."""
FINAL_VARIATION = 0.3
"""The share of the variation that is left at the end, when the network settles on real images."""

ROBUST_ANGLE_DEG, ROBUST_SCALE, ROBUST_SHEAR_DEG, ROBUST_SHIFT_SHARE = 80, 0.4, 30, 0.18
ROBUST_CHANCE = 0.3
DAMAGE = (
    "noise",
    "gaussian-noise",
    "blur",
    "occlusion",
    "lines",
    "noise",
    "contrast",
    "light",
    "thickness",
)
"""Each strikes one image in `DAMAGE_EVERY`, up to `DAMAGE_REACH` of the way through its range."""
DAMAGE_EVERY, DAMAGE_REACH = 16, 0.55


@dataclass(frozen=True)
class Augmentation:
    variation: float
    robust: bool

    def __call__(self, images: Tensor, generator: Generator, done: float) -> Tensor:
        """`done` rises from 0 to 1 over the training."""
        between = partial(uniform, images, generator=generator)
        variation = self.variation * (1 - (1 - FINAL_VARIATION) * done)

        def draw(mild: float, strong: float, count: int = 1) -> list[Tensor]:
            reach: Tensor | float = mild * variation
            if self.robust:
                reach = (between(0, 1) < ROBUST_CHANCE) * (strong - reach) + reach
            return [between(-1, 1) * reach for _ in range(count)]

        height, width = images.shape[2:]
        right, down = draw(SHIFT_SHARE, ROBUST_SHIFT_SHARE, 2)
        images = warp(
            images,
            angle_deg=draw(ANGLE_DEG, ROBUST_ANGLE_DEG)[0],
            scale=draw(SCALE, ROBUST_SCALE)[0] + 1,
            shear_deg=draw(SHEAR_DEG, ROBUST_SHEAR_DEG)[0],
            right_px=right * width,
            down_px=down * height,
        )
        return _damage(images, generator) if self.robust else images


def _damage(images: Tensor, generator: Generator) -> Tensor:
    for place, name in enumerate(DAMAGE[: len(images)]):
        distortion, some = DISTORTIONS[name], images[place::DAMAGE_EVERY]
        low, high = distortion.axis.for_side(min(images.shape[2:])).usual
        severity = uniform(some, low * DAMAGE_REACH, high * DAMAGE_REACH, generator)
        some.copy_(distortion(some, severity, generator))
    return images
