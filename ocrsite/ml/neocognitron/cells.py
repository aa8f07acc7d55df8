"""S-cells, which detect features, and C-cells, which tolerate their displacement.

Activity is kept channels-last, where PyTorch's convolutions are fastest and pooling over space is
a plain matrix product.
"""

from collections.abc import Callable, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.neocognitron.stacks import falloff, grid, plane_angles, rotation

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "root": torch.sqrt,
    "saturating": lambda y: y / (1 + y),
    "linear": lambda y: y,
}
BLUR_CELLS = 0.85
"""The least standard deviation of u(k), in cells of the S-layer."""
TURNED_REACH = 0.85
"""How much of the S-layer the last C-layer spans: what lies further out is lost when it turns."""


class SLayer(nn.Module):
    """Planes of S-cells, each cell with its inhibitory cell."""

    weights: Tensor
    """w(k), (planes, input planes, f, f)."""
    inhibition: Tensor
    """w_v, (planes,)."""
    falloff: Tensor

    def __init__(self, inputs: int, planes: int, field: int, lateral: float) -> None:
        super().__init__()
        self.lateral = lateral
        self.register_buffer("weights", torch.zeros(planes, inputs, field, field))
        self.register_buffer("inhibition", torch.zeros(planes))
        self.register_buffer("falloff", falloff(field), persistent=False)

    def inhibitory(self, c: Tensor) -> Tensor:
        """v(n), (N, 1, H, W)."""
        energy = c.square().sum(dim=1, keepdim=True)
        return F.conv2d(energy, self.falloff[None, None], padding="same").clamp_(min=0).sqrt_()

    def forward(self, c: Tensor) -> Tensor:
        """s(n), with each image scaled to a largest v of 1, like the teaching patterns."""
        v = self.inhibitory(c)
        gain = 1 / v.amax(dim=(1, 2, 3), keepdim=True).clamp_(min=1e-6)
        weights = self.weights.to(memory_format=torch.channels_last)
        excitation = F.conv2d(c * gain, weights, padding="same").movedim(1, -1)
        inhibition = (v * gain).movedim(1, -1) * self.inhibition
        # (1 + e) / (1 + h) − 1 is (e − h) / (1 + h), which takes one pass fewer.
        s = excitation.sub_(inhibition).div_(inhibition.add_(1)).relu_()
        if self.lateral:
            s.sub_(s.amax(dim=-1, keepdim=True), alpha=self.lateral).relu_()
        return s.movedim(-1, 1)


class CLayer(nn.Module):
    """Planes of C-cells. Each pools a Gaussian field of the S-stacks that are joined into it."""

    joins: Tensor
    """(S-planes, C-planes), ones and zeros."""
    pooling: Tensor

    def __init__(self, s_planes: int, planes: int, s_side: int, side: int, activation: str) -> None:
        super().__init__()
        self.s_side, self.side = s_side, side
        self.activation = ACTIVATIONS[activation]
        self.register_buffer("joins", torch.eye(s_planes, planes))
        centres = grid(side)[0, :, :1] * (s_side / side)
        pooling = _gaussians(centres, grid(s_side)[0, :, :1], s_side / side)
        self.register_buffer("pooling", pooling, persistent=False)

    def forward(self, s: Tensor) -> Tensor:
        rows = self.pooling @ s.movedim(1, -1).flatten(2)
        y = self.pooling @ rows.unflatten(2, (self.s_side, -1))
        return self.respond(y).movedim(-1, 1)

    def respond(self, y: Tensor) -> Tensor:
        """Join and activate pooled activity (..., S-planes)."""
        joins_any = self.joins.shape[1] < self.joins.shape[0]
        return self.activation(y @ self.joins if joins_any else y)


class TurningCLayer(CLayer):
    """The last C-layer, which the top stage can read in the frame of any of its planes.

    A top-stage plane m is plane 0 with its weights turned by m. Turning the input back instead
    gives the same response, from one set of weights.
    """

    views: Tensor

    def __init__(
        self, s_planes: int, planes: int, s_side: int, side: int, activation: str, orientations: int
    ) -> None:
        super().__init__(s_planes, planes, s_side, side, activation)
        self.orientations = orientations
        spacing = TURNED_REACH * s_side / side
        centres = grid(side).view(-1, 2) * spacing @ rotation(plane_angles(orientations)).mT
        views = _gaussians(centres, grid(s_side).view(-1, 2), spacing)
        self.register_buffer("views", views, persistent=False)

    def forward(self, s: Tensor) -> Tensor:
        return self.turned_back(s, [0])[:, 0]

    def turned_back(self, s: Tensor, turns: Sequence[int]) -> Tensor:
        """(N, turns, planes, side, side): the layer, if the input were turned back by so much."""
        cells = s.movedim(1, -1).flatten(1, 2)
        views = [
            (self.views[turn] @ cells).unflatten(2, (-1, self.orientations)).roll(-turn, dims=3)
            for turn in turns
        ]
        c = self.respond(torch.stack(views, dim=1).flatten(3))
        return c.unflatten(2, (self.side, self.side)).movedim(-1, 2)


def _gaussians(centres: Tensor, cells: Tensor, spacing: float) -> Tensor:
    """u(k), (..., centres, cells), for fields that lie `spacing` apart."""
    sigma = max(BLUR_CELLS, 0.4 * spacing)
    distance = (centres[..., None, :] - cells).norm(dim=-1)
    u = torch.exp(-0.5 * (distance / sigma) ** 2) * (distance <= 3.5 * sigma)
    return u / u.sum(dim=-1).max()
