"""Varying the training images, so that a network never sees quite the same one twice."""

from dataclasses import dataclass
from typing import NamedTuple

from torch import Generator, Tensor

from ocrsite.ml.distortions import DISTORTIONS, uniform, warp
from ocrsite.ml.distortions.base import draw


class Reach(NamedTuple):
    """How far a change goes each way: at a variation of 1, and at most in robust training."""

    mild: float
    strong: float


ANGLE_DEG = Reach(12, 80)
SCALE = Reach(0.12, 0.4)
STRETCH = Reach(0.08, 0.15)
SHEAR_DEG = Reach(10, 30)
SHIFT_SHARE = Reach(0.07, 0.18)
BEND_SHARE, BEND_POINTS = 0.04, 4
STRONG_CHANCE = 0.3
FINAL_VARIATION = 0.3
"""The share of the variation that is left at the end, when the network settles on real images."""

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
"""Each strikes one image in `DAMAGE_EVERY`, up to `DAMAGE_REACH` of its usual range."""
DAMAGE_EVERY, DAMAGE_REACH = 16, 0.55


@dataclass(frozen=True)
class Augmentation:
    """Nothing is ever mirrored, which would turn b into d."""

    variation: float
    robust: bool

    def __call__(self, images: Tensor, generator: Generator, done: float) -> Tensor:
        """`done` rises from 0 to 1 over the training."""
        variation = self.variation * (1 - (1 - FINAL_VARIATION) * done)

        def within(reach: Reach) -> Tensor:
            mild, change = reach.mild * variation, uniform(images, -1, 1, generator)
            if not self.robust:
                return change * mild
            strikes = uniform(images, 0, 1, generator) < STRONG_CHANCE
            return change * (mild + strikes * (reach.strong - mild))

        height, width = images.shape[2:]
        bends = draw(images, generator, (2, BEND_POINTS, BEND_POINTS)) * 2 - 1
        images = warp(
            images,
            angle_deg=within(ANGLE_DEG),
            scale=within(SCALE) + 1,
            stretch=within(STRETCH) + 1,
            shear_deg=within(SHEAR_DEG),
            right_px=within(SHIFT_SHARE) * width,
            down_px=within(SHIFT_SHARE) * height,
            bend_px=bends * (BEND_SHARE * variation * min(height, width)),
        )
        return _damage(images, generator) if self.robust else images

    def in_words(self) -> list[str]:
        if not (self.variation or self.robust):
            return []
        angle, scale, shift = (
            reach.strong if self.robust else reach.mild * self.variation
            for reach in (ANGLE_DEG, SCALE, SHIFT_SHARE)
        )
        damage = dict.fromkeys(DAMAGE if self.robust else ())
        return [
            f"rotation up to {angle:.0f}°",
            f"scaling up to {scale:.0%}",
            f"shifts up to {shift:.0%} of the side",
            "slanting and bending",
            *(DISTORTIONS[name].title.lower() for name in damage),
        ]


def _damage(images: Tensor, generator: Generator) -> Tensor:
    for place, name in enumerate(DAMAGE[: len(images)]):
        distortion, some = DISTORTIONS[name], images[place::DAMAGE_EVERY]
        low, high = distortion.axis.for_side(min(images.shape[2:])).usual
        severity = uniform(some, low * DAMAGE_REACH, high * DAMAGE_REACH, generator)
        some.copy_(distortion(some, severity, generator))
    return images
