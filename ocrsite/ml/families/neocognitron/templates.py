"""The patterns from which the first S-layer learns, drawn exactly at every orientation."""

import math

import torch
from torch import Tensor

from ocrsite.ml.families.neocognitron.stacks import falloff, grid, plane_angles, rotation

EDGE_SIGMA_CELLS = 0.7
STROKE_BENDS_DEG = (0, 40, 80, 180)
"""A straight line, an arc, a corner and a line's end, which is a stroke bent back on itself."""


def edges(stacks: int, orientations: int, field: int) -> Tensor:
    """(K, M, 1, f, f) edges, signed as on- and off-centre cells would report them.

    Further stacks fill in the angles between the planes of the first.
    """
    between = torch.arange(stacks)[:, None] * (2 * math.pi / orientations / stacks)
    cells = _in_frames(field, plane_angles(orientations) + between)
    edge = cells[..., 0] * torch.exp(-0.5 * cells.square().sum(dim=-1) / EDGE_SIGMA_CELLS**2)
    # Learning multiplies a pattern by t(k) again.
    return torch.where(falloff(field) > 0, edge / falloff(field), 0)[:, :, None]


def strokes(stacks: int, orientations: int, field: int) -> Tensor:
    """(K, M, 1, f, f) bright strokes: two arms from one point, at each bend, width and offset."""
    kind = torch.arange(stacks).view(-1, 1, 1, 1)
    shapes = len(STROKE_BENDS_DEG)
    half_bend = torch.tensor(STROKE_BENDS_DEG).deg2rad()[kind % shapes] / 2
    offset = field / 4 * (1 - kind // shapes % 2)
    width = field / 7 * (1 + 0.5 * (kind // (2 * shapes)))
    cells = _in_frames(field, plane_angles(orientations))
    x, y = cells[..., 0] - offset, cells[..., 1].abs()
    along = (x * half_bend.sin() + y * half_bend.cos()).clamp(min=0)
    distance_squared = x**2 + y**2 - along**2
    return torch.exp(-0.5 * distance_squared / width**2)[:, :, None]


def _in_frames(field: int, angles_rad: Tensor) -> Tensor:
    """(..., f, f, 2): the field's cells as a pattern turned by each angle sees them."""
    return grid(field) @ rotation(angles_rad)[..., None, :, :]


TEMPLATES = {"edges": edges, "strokes": strokes}
