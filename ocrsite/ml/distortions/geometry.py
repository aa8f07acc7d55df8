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
    stretch: Severity = 1.0,
    shear_deg: Severity = 0.0,
    right_px: Severity = 0.0,
    down_px: Severity = 0.0,
    bend_px: Tensor | None = None,
) -> Tensor:
    """Shear, scale, turn and move float images (N, C, H, W), in one bilinear resampling.

    A positive shear leans the top to the right, and a positive angle turns anticlockwise, both
    about the centre. `stretch` multiplies the width and divides the height. `bend_px` is an elastic
    distortion: a coarse field (N, 2, h, w) of x and y displacements, interpolated bicubically.
    """
    settings = (angle_deg, scale, stretch, shear_deg, right_px, down_px)
    angle, zoom, wide, lean, right, down = torch.broadcast_tensors(
        *(per_image(setting, images).flatten() for setting in settings)
    )
    cos, sin = angle.deg2rad().cos() / zoom, angle.deg2rad().sin() / zoom
    slope = lean.deg2rad().tan()
    # The inverse map: where each output pixel comes from.
    yx, yy = sin * wide, cos * wide
    xx, xy = cos / wide + slope * yx, slope * yy - sin / wide
    maps = torch.stack([xx, xy, -xx * right - xy * down, yx, yy, -yx * right - yy * down], dim=1)
    x, y = torch.broadcast_tensors(*pixel_centres(images))
    grid = maps @ _grid_basis(torch.stack([x, y, torch.ones_like(x)]))
    if bend_px is not None:
        grid = torch.addmm(grid, bend_px.flatten(1), _grid_basis(_bumps(bend_px, x.shape)))
    # Under one map the images go through as channels, which share the interpolation's weights.
    stacked = images.flatten(0, 1)[None] if len(grid) == 1 else images
    return F.grid_sample(stacked, grid.view(-1, *x.shape, 2), align_corners=False).view(
        images.shape
    )


def translate(images: Tensor, right_px: Severity, down_px: Severity) -> Tensor:
    """Move images (N, C, H, W) by the nearest whole pixels, which blurs nothing."""
    count, _, height, width = images.shape
    right, down = (per_image(px, images).flatten().round().long() for px in (right_px, down_px))
    right, down = right.clamp(-width, width), down.clamp(-height, height)
    margin = int(torch.cat([right, down]).abs().max())
    windows = F.pad(images, (margin,) * 4).unfold(2, height, 1).unfold(3, width, 1)
    return windows[torch.arange(count, device=images.device), :, margin - down, margin - right]


def _grid_basis(terms: Tensor) -> Tensor:
    """For K fields (K, H, W), the matrix that turns K weights for x and K for y into a grid.

    One product with it is several times faster than `affine_grid`, a tiny product for each image.
    """
    count, height, width = terms.shape
    basis = terms.new_zeros(2 * count, height, width, 2)
    basis[:count, ..., 0] = terms * (2 / width)
    basis[count:, ..., 1] = terms * (2 / height)
    return basis.flatten(1)


def _bumps(field: Tensor, size: torch.Size) -> Tensor:
    """Each of a coarse field's h·w points alone, interpolated over the image: (h·w, H, W)."""
    rows, columns = field.shape[2:]
    points = torch.eye(rows * columns, dtype=field.dtype, device=field.device)
    coarse = points.view(1, -1, rows, columns)
    return F.interpolate(coarse, size, mode="bicubic", align_corners=True)[0]
