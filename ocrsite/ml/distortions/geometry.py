"""Moving the pixels of a batch. Whatever comes in from beyond the edge is black."""

import torch
import torch.nn.functional as F
from torch import Tensor

from ocrsite.ml.distortions.base import Severity, per_image, pixel_centres


def warp(
    images: Tensor,
    *,
    angle_deg: Severity = 0.0,
    scale: Severity = 1.0,
    shear_deg: Severity = 0.0,
    right_px: Severity = 0.0,
    down_px: Severity = 0.0,
) -> Tensor:
    """Shear, scale, turn and move float images (N, C, H, W), in one bilinear resampling.

    A positive shear leans the top to the right, and a positive angle turns anticlockwise, both
    about the centre.
    """
    settings = (angle_deg, scale, shear_deg, right_px, down_px)
    angle, zoom, lean, right, down = torch.broadcast_tensors(
        *(per_image(setting, images).flatten() for setting in settings)
    )
    cos, sin = angle.deg2rad().cos() / zoom, angle.deg2rad().sin() / zoom
    slope = lean.deg2rad().tan()
    # The inverse map: where each output pixel comes from.
    xx, xy, yx, yy = cos + slope * sin, slope * cos - sin, sin, cos
    maps = torch.stack([xx, xy, -xx * right - xy * down, yx, yy, -yx * right - yy * down], dim=1)
    grid = (maps @ _grid_basis(images)).view(len(maps), *images.shape[2:], 2)
    # Under one map the images go through as channels, which share the interpolation's weights.
    stacked = images.flatten(0, 1)[None] if len(maps) == 1 else images
    return F.grid_sample(stacked, grid, align_corners=False).view(images.shape)


def translate(images: Tensor, right_px: Severity, down_px: Severity) -> Tensor:
    """Move images (N, C, H, W) by the nearest whole pixels, which blurs nothing."""
    count, _, height, width = images.shape
    right, down = (per_image(px, images).flatten().round().long() for px in (right_px, down_px))
    right, down = right.clamp(-width, width), down.clamp(-height, height)
    margin = int(torch.cat([right, down]).abs().max())
    windows = F.pad(images, (margin,) * 4).unfold(2, height, 1).unfold(3, width, 1)
    return windows[torch.arange(count, device=images.device), :, margin - down, margin - right]


def _grid_basis(images: Tensor) -> Tensor:
    """The (6, H·W·2) matrix that turns affine maps in pixels into `grid_sample`'s grids.

    One product with it is several times faster than `affine_grid`, a tiny product for each image.
    """
    height, width = images.shape[2:]
    x, y = torch.broadcast_tensors(*pixel_centres(images))
    terms = torch.stack([x, y, torch.ones_like(x)])
    basis = images.new_zeros(6, height, width, 2)
    basis[:3, ..., 0] = terms * (2 / width)
    basis[3:, ..., 1] = terms * (2 / height)
    return basis.flatten(1)
