"""Looking inside the stages: the pattern that a plane has learned, and what a cell can see."""

import math
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from ocrsite.ml.exhibits import Pictures
from ocrsite.ml.families.neocognitron.stages import Stages


@dataclass(frozen=True)
class Reach:
    """A layer's receptive fields, in cells of the retina, on whose centre the layer is centred."""

    spacing: float
    radius: float


def reaches(stages: Stages) -> dict[str, Reach]:
    """By the layer's name."""
    found, spacing, radius = {}, 1.0, 0.5
    for number, (s_layer, c_layer) in enumerate(zip(stages.s, stages.c, strict=True), start=1):
        radius += spacing * len(s_layer.falloff) / 2
        found[f"S{number}"] = Reach(spacing, radius)
        radius += spacing * c_layer.radius
        spacing = stages.config.retina / c_layer.side
        found[f"C{number}"] = Reach(found[f"S{number}"].spacing * c_layer.spacing, radius)
    return found


def features(stages: Stages, index: int) -> Tensor:
    """(K, side, side): the first plane of each of a stage's stacks, traced back to the retina."""
    config = stages.config
    traced = stages.s[index].weights[:: config.orientations]
    if index == 0:
        return traced[:, 0]
    # What all the input planes have in common would only show as a blur.
    traced = traced - traced.mean(dim=1, keepdim=True)
    for below in reversed(range(index)):
        s_layer, c_layer = stages.s[below], stages.c[below]
        traced = torch.einsum("kcij,sc->ksij", traced, c_layer.joins)
        side = math.ceil(traced.shape[2] * c_layer.s_side / c_layer.side)
        traced = F.interpolate(traced, side, mode="bilinear")
        traced = F.conv_transpose2d(traced, s_layer.weights)
    return traced[:, 0]


def feature_pictures(stages: Stages, index: int) -> Pictures:
    return Pictures(f"Features of S{index + 1}", features(stages, index).cpu().numpy(), signed=True)
