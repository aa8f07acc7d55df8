"""A broader or a finer pen."""

import math

import torch
import torch.nn.functional as F
from torch import Generator, Tensor

from ocrsite.ml.distortions.base import Severity, per_image, register
from ocrsite.ml.severity import Axis


@register(
    "thickness",
    "Stroke thickness",
    "Strokes grow or shrink by this much in width.",
    Axis("px", limits=(-6, 10), usual=(-3, 6), step=0.25),
)
def thicken(images: Tensor, width_px: Severity, generator: Generator | None = None) -> Tensor:
    """Grey dilation or erosion, a pixel on each side at a time; part of a pixel is a blend."""
    change = per_image(width_px, images)
    radius, sign = change.abs() / 2, torch.where(change < 0, -1, 1).to(images)
    # Eroding is dilating the negative.
    grown = images * sign
    for done in range(math.ceil(radius.max().item())):
        # Crosses and squares in turn add up to an octagon, which is nearly a round pen.
        grown.lerp_(_dilate(grown, corners=done % 2 == 1), (radius - done).clamp(0, 1))
    return grown.mul_(sign)


def _dilate(images: Tensor, *, corners: bool) -> Tensor:
    """The brightest of each pixel and its four or eight neighbours."""
    padded = F.pad(images, (1, 1, 1, 1), value=-1)
    rows = torch.maximum(padded[..., :-2], padded[..., 2:]).clamp_(min=padded[..., 1:-1])
    columns = rows if corners else padded[..., 1:-1]
    return torch.maximum(columns[..., :-2, :], columns[..., 2:, :]).clamp_(min=rows[..., 1:-1, :])
