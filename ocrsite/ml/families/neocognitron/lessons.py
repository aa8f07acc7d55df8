"""What the top stage is shown while it learns, a batch at a time, all made from training images."""

import torch
from torch import Tensor

from ocrsite.ml.distortions import uniform, warp
from ocrsite.ml.families.neocognitron.attention import Scene
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.neocognitron.speckle import despeckle
from ocrsite.ml.tensors import as_float
from ocrsite.ml.training_data import Examples

WRONG_ANGLES_DEG = (40, 140)
PAIR_OFFSETS = (0.07, 0.16)
"""How far each character of a pair lies from the middle, as a share of the image's width."""


def scene_of(images: Tensor, config: NeocognitronConfig) -> Scene:
    """Images, uint8 or float, as the network takes them in."""
    images = as_float(images)
    return Scene.of(despeckle(images) if config.despeckle else images)


def dealt(examples: Examples, count: int) -> Tensor:
    """`count` indices into the examples, in random order, with each as often as any other."""
    images = len(examples)
    every = torch.randperm(images, device=examples.labels.device).repeat(-(-count // images))
    return every[:count]


def wrong_angles_deg(count: int, device: torch.device) -> Tensor:
    """Angles at which a character must not be taken for an upright one."""
    size = torch.empty(count, device=device).uniform_(*WRONG_ANGLES_DEG)
    return size * (torch.randint(2, (count,), device=device) * 2 - 1)


def overlaid(left: Tensor, right: Tensor) -> Tensor:
    """uint8 images, each a little distorted, laid over each other in pairs as float images."""
    height, width = left.shape[2:]
    apart = uniform(as_float(left), *PAIR_OFFSETS) * width

    def placed(images: Tensor, right_px: Tensor) -> Tensor:
        images = as_float(images)
        return warp(
            images,
            angle_deg=uniform(images, -12, 12),
            shear_deg=uniform(images, -15, 15),
            scale=uniform(images, 0.92, 1.08),
            right_px=right_px,
            down_px=uniform(images, -0.04, 0.04) * height,
        )

    return torch.maximum(placed(left, -apart), placed(right, apart))
