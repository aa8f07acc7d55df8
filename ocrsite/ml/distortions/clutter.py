"""Other things on the paper: a patch, stray lines, a second character."""

import math

import torch
from torch import Generator, Tensor

from ocrsite.ml.distortions.base import Severity, draw, per_image, pixel_centres, register
from ocrsite.ml.distortions.geometry import translate
from ocrsite.ml.severity import REFERENCE_SIDE_PX, Axis

LINE_WIDTH_PX = 1.25
OVERLAY_OFFSET_PX = 6


@register(
    "occlusion",
    "Occlusion",
    "A blank patch in a random place hides this share of the image.",
    Axis("%", limits=(0, 100), usual=(0, 48)),
)
def occlude(images: Tensor, percent: Severity, generator: Generator | None = None) -> Tensor:
    share_of_side = (per_image(percent, images) / 100).sqrt()

    def covered(centres: Tensor) -> Tensor:
        side = centres.numel()
        length = share_of_side * side
        middle = (draw(images, generator) - 0.5) * (side - length)
        last = torch.minimum(centres + 0.5, middle + length / 2)
        return (last - torch.maximum(centres - 0.5, middle - length / 2)).clamp_(0, 1)

    x, y = pixel_centres(images)
    return (images * covered(x)).mul_(-covered(y)).add_(images)


@register(
    "lines",
    "Stray lines",
    "This many thin straight lines cross the image.",
    Axis("", limits=(0, 12), usual=(0, 6)),
)
def stray_lines(images: Tensor, count: Severity, generator: Generator | None = None) -> Tensor:
    lines, side = per_image(count, images).round(), min(images.shape[2:])
    x, y = pixel_centres(images)
    distance_px = torch.full_like(images, math.inf)
    scratch = torch.empty_like(images)
    for drawn in range(int(lines.max())):
        normal = draw(images, generator) * math.pi
        offset = (draw(images, generator) - 0.5).mul_(0.8 * side)
        offset.masked_fill_(lines <= drawn, math.inf)
        torch.add(x * normal.cos() - offset, y * normal.sin(), out=scratch)
        distance_px.clamp_(max=scratch.abs_())
    half_width = LINE_WIDTH_PX / 2 * side / REFERENCE_SIDE_PX
    return distance_px.neg_().add_(half_width + 0.5).clamp_(max=1).clamp_(min=images)


@register(
    "overlay",
    "Overlay",
    "A character of another class, this strong, is written a fifth of the width to one side.",
    Axis("%", limits=(0, 100), usual=(0, 100)),
    takes_others=True,
)
def overlay(
    images: Tensor, percent: Severity, generator: Generator | None, others: Tensor
) -> Tensor:
    offset_px = OVERLAY_OFFSET_PX * images.shape[3] / REFERENCE_SIDE_PX
    second = translate(others, torch.where(draw(images, generator) < 0.5, -offset_px, offset_px), 0)
    return second.mul_(per_image(percent, images) / 100).clamp_(min=images)
