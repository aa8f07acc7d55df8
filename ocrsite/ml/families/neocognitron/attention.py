"""Where the retina looks: at the ink's centre, at its size, and along its slant."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Self

import torch
import torch.nn.functional as F
from torch import Tensor

from ocrsite.ml.families.neocognitron.stacks import grid, rotation

SPAN_RADII = 4.4
"""The retina's side, in root-mean-square radii of the ink."""
EVEN_WIDTH = 0.4
"""How far a deslanted character is stretched towards being as wide as it is high."""
MOST_SIDE_PX = 40
"""Larger images are averaged down first, since the retina would skip their pixels."""

WAVER_DEG = 13
WAVER_MATRIX = ((0.2, 0.26), (0.065, 0.1))
WAVER_SHIFT = 0.035
WAVER_BEND = 0.014
BEND_KNOTS = 5


@dataclass(frozen=True, eq=False)
class Scene:
    """Images (N, 1, H, W) on black, with their ink's centre (N, 2) and covariance (N, 2, 2)."""

    images: Tensor
    centre: Tensor
    covariance: Tensor

    @classmethod
    def of(cls, images: Tensor) -> Self:
        height, width = images.shape[2:]
        if (shrink := MOST_SIDE_PX / max(height, width)) < 1:
            height, width = math.ceil(height * shrink), math.ceil(width * shrink)
            images = F.interpolate(images, (height, width), mode="bilinear", antialias=True)
        sample = images[:, 0, ::2, ::2].flatten(1)
        paper = sample.kthvalue(math.ceil(sample.shape[1] / 4), dim=1).values
        images = (images - paper.view(-1, 1, 1, 1)).relu_()
        # Squared, so that faint grain weighs little. A blank image counts as evenly inked.
        ink = (images - images.mean(dim=(2, 3), keepdim=True)).relu_().square_().flatten(1) + 1e-12
        moments = ink @ _monomials(height, width).to(ink) / ink.sum(dim=1, keepdim=True)
        centre, second = moments[:, :2], moments[:, 2:].view(-1, 2, 2)
        pixel = torch.eye(2).to(ink) / 12
        return cls(images, centre, second - centre[:, :, None] * centre[:, None] + pixel)

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, which: Tensor | slice) -> Scene:
        return Scene(self.images[which], self.centre[which], self.covariance[which])

    def look(
        self,
        side: int,
        attention: str,
        angles_deg: Tensor | None = None,
        waver: Tensor | None = None,
    ) -> Tensor:
        """Retinas (N, 1, side, side), turned so that a character at that angle comes out upright.

        Those that the mask `waver` (N,) picks are mildly distorted at random.
        """
        points = grid(side).view(1, -1, 2).to(self.centre) / side
        if waver is not None:
            points = _wavered(points, waver, side)
        frame, centre = self.frame(attention, angles_deg)
        half = points.new_tensor(self.images.shape[:1:-1]) / 2
        sources = torch.baddbmm(
            (centre / half)[:, None], points.expand(len(self), -1, -1), frame.mT / half
        )
        return F.grid_sample(self.images, sources.view(-1, side, side, 2), align_corners=False)

    def frame(self, attention: str, angles_deg: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The retina's axes, as the columns of (N, 2, 2), and its centre (N, 2), in pixels."""
        angles = self.centre.new_zeros(len(self)) if angles_deg is None else angles_deg.deg2rad()
        turn = rotation(angles)
        if attention == "none":
            return turn * max(self.images.shape[2:]), torch.zeros_like(self.centre)
        xx, xy, _, yy = (turn.mT @ self.covariance @ turn).flatten(1).unbind(dim=1)
        slant, width = torch.zeros_like(xx), torch.ones_like(xx)
        if attention == "deslant":
            slant = (xy / yy).clamp(-1, 1)
            xx = xx - 2 * slant * xy + slant**2 * yy
            width = (xx / yy) ** (EVEN_WIDTH / 2)
        shape = torch.stack([width, slant, torch.zeros_like(xx), torch.ones_like(xx)], dim=1)
        span = SPAN_RADII * (xx / width**2 + yy).sqrt()
        return turn @ (shape * span[:, None]).view(-1, 2, 2), self.centre


def _wavered(points: Tensor, which: Tensor, side: int) -> Tensor:
    """Points (1, P, 2) of a unit square as (N, P, 2), some turned, stretched, moved and bent."""
    count = len(which)

    def uniform(*shape: int) -> Tensor:
        draws = torch.rand(count, *shape, device=points.device) * 2 - 1
        return draws * which.view(-1, *[1] * len(shape))

    stretch = torch.eye(2).to(points) + uniform(2, 2) * points.new_tensor(WAVER_MATRIX)
    matrix = rotation(uniform() * math.radians(WAVER_DEG)) @ stretch
    knots = torch.randn(count, 2, BEND_KNOTS**2, device=points.device) * WAVER_BEND
    knots *= which.view(-1, 1, 1)
    moved = matrix @ points.mT + uniform(2, 1) * WAVER_SHIFT + knots @ _bends(side).to(points)
    return moved.mT


@cache
def _bends(side: int) -> Tensor:
    """(knots, side²): the smooth displacement that each knot gives."""
    knots = torch.eye(BEND_KNOTS**2).view(1, -1, BEND_KNOTS, BEND_KNOTS)
    return F.interpolate(knots, side, mode="bicubic", align_corners=True).view(-1, side**2)


@cache
def _monomials(height: int, width: int) -> Tensor:
    """(H·W, 6): x, y, xx, xy, yx and yy of each pixel, from the image's centre."""
    axes = (torch.arange(side) - (side - 1) / 2 for side in (width, height))
    points = torch.stack(torch.meshgrid(*axes, indexing="xy"), dim=-1).view(-1, 2)
    return torch.cat([points, (points[:, :, None] * points[:, None]).flatten(1)], dim=1)
