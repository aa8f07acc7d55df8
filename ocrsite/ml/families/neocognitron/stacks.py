"""The geometry of stacks: receptive fields, and turning them in space and in orientation."""

import math
from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor


def grid(side: int) -> Tensor:
    """(side, side, 2): each cell's (x, y) from the centre, with y pointing down."""
    axis = torch.arange(side) - (side - 1) / 2
    return torch.stack(torch.meshgrid(axis, axis, indexing="xy"), dim=-1)


def rotation(angle_rad: Tensor) -> Tensor:
    """Matrices (..., 2, 2) that turn a column (x, y) counter-clockwise as seen on screen."""
    cos, sin = angle_rad.cos(), angle_rad.sin()
    return torch.stack([cos, sin, -sin, cos], dim=-1).unflatten(-1, (2, 2))


def wrapped_deg(angles_deg: Tensor) -> Tensor:
    """The same angles, between −180° and 180°."""
    return (angles_deg + 180) % 360 - 180


def plane_angles(orientations: int) -> Tensor:
    """The angle of each plane of a stack, in radians."""
    return torch.arange(orientations) * (2 * math.pi / orientations)


def falloff(field: int) -> Tensor:
    """The paper's t(k), (field, field): 1 at the centre, and round, so that it can be turned."""
    distance = grid(field).norm(dim=-1)
    return torch.exp(-0.5 * (distance / (0.4 * field)) ** 2) * (distance <= field / 2)


def stack_of(patterns: Tensor, orientations: int) -> Tensor:
    """Patterns (K, planes, f, f) as (K, M, planes, f, f): each at every orientation."""
    return torch.stack([turn(patterns, m, orientations) for m in range(orientations)], dim=1)


def turn(patterns: Tensor, steps: int, orientations: int) -> Tensor:
    """Patterns (K, stacks·M, f, f) turned by `steps` planes: in space, and along each stack."""
    field = patterns.shape[-1]
    resample = _resampling(field, steps % orientations, orientations).to(patterns)
    turned = (patterns.flatten(2) @ resample).view_as(patterns)
    return turned.unflatten(1, (-1, orientations)).roll(steps, dims=2).flatten(1, 2)


@cache
def _resampling(field: int, steps: int, orientations: int) -> Tensor:
    """(f², f²): where each cell of a field goes when the field is turned, bilinearly."""
    sources = grid(field) @ rotation(plane_angles(orientations)[steps]) / (field / 2)
    cells = torch.eye(field**2).view(1, -1, field, field)
    moved = F.grid_sample(cells, sources[None], padding_mode="border", align_corners=False)
    return moved.view(field**2, field**2)
