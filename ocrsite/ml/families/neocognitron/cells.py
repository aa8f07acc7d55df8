"""S-cells, which detect features, and C-cells, which tolerate their displacement."""

import math
from collections.abc import Callable, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.families.neocognitron.stacks import falloff, grid, plane_angles, rotation

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    # The root of an exact zero takes a slow path on a CPU.
    "root": lambda y: y.clamp_(min=1e-12).sqrt_(),
    "saturating": lambda y: y / (1 + y),
    "linear": lambda y: y,
}
BLUR_CELLS = 0.85
"""The least standard deviation of u(k), in cells of the S-layer."""
FIELD_SIGMAS = 2.9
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
        energy = c.square().sum(dim=1)[None]
        # With the images as channels this is a depthwise convolution, which is five times faster.
        t = self.falloff.expand(len(c), 1, -1, -1)
        v_squared = F.conv2d(energy, t, padding="same", groups=len(c))
        return v_squared.transpose(0, 1).clamp_(min=1e-20).sqrt_()

    def forward(self, c: Tensor) -> Tensor:
        """s(n), with each image scaled to a largest v of 1, like the teaching patterns."""
        v = self.inhibitory(c)
        gain = 1 / v.amax(dim=(1, 2, 3), keepdim=True).clamp_(min=1e-6)
        excitation = F.conv2d(c * gain, self.weights, padding="same")
        inhibition = v.mul_(gain) * self.inhibition[:, None, None]
        # (1 + e) / (1 + h) − 1 is (e − h) / (1 + h), which takes one pass fewer.
        x = excitation.sub_(inhibition).div_(inhibition.add_(1))
        if self.lateral:
            x.sub_(x.amax(dim=1, keepdim=True).relu_(), alpha=self.lateral)
        return x.relu_()


class CLayer(nn.Module):
    """Planes of C-cells. Each pools a Gaussian field of the S-stacks that are joined into it."""

    joins: Tensor
    """(S-planes, C-planes), ones and zeros."""
    pooling: Tensor

    def __init__(self, s_planes: int, planes: int, s_side: int, side: int, activation: str) -> None:
        super().__init__()
        self.s_side, self.side = s_side, side
        self.spacing = s_side / side
        self.activation = ACTIVATIONS[activation]
        self.register_buffer("joins", torch.eye(s_planes, planes))
        centres = grid(side)[0, :, :1] * self.spacing
        pooling = _gaussians(centres, grid(s_side)[0, :, :1], self.spacing)
        self.register_buffer("pooling", pooling, persistent=False)

    @property
    def radius(self) -> float:
        """How far a field reaches, in cells of the S-layer, to its furthest corner."""
        return FIELD_SIGMAS * _sigma(self.spacing) * math.sqrt(2)

    def forward(self, s: Tensor) -> Tensor:
        return self.respond(self.pooling @ (s @ self.pooling.T))

    def respond(self, y: Tensor) -> Tensor:
        """Join and activate pooled activity (..., S-planes, side, side)."""
        if self.joins.shape[1] < self.joins.shape[0]:
            y = torch.einsum("...sij,sc->...cij", y, self.joins)
        return self.activation(y)


class TurningCLayer(CLayer):
    """The last C-layer, which the top stage can read in the frame of any of its planes.

    A top-stage plane m is plane 0 with its weights turned by m. Turning the input back instead
    gives the same response, from one set of weights.
    """

    sources: Tensor
    """(M, side², n): the S-cells in each C-cell's field, in each plane's frame."""
    shares: Tensor
    """Their u(k)."""

    def __init__(
        self, s_planes: int, planes: int, s_side: int, side: int, activation: str, orientations: int
    ) -> None:
        super().__init__(s_planes, planes, s_side, side, activation)
        self.orientations = orientations
        self.spacing = spacing = TURNED_REACH * s_side / side
        centres = grid(side).view(-1, 2) * spacing @ rotation(plane_angles(orientations)).mT
        u = _gaussians(centres, grid(s_side).view(-1, 2), spacing)
        shares, sources = u.topk(min(s_side, math.ceil(2 * FIELD_SIGMAS * _sigma(spacing))) ** 2)
        self.register_buffer("sources", sources, persistent=False)
        self.register_buffer("shares", shares, persistent=False)

    def forward(self, s: Tensor) -> Tensor:
        return self.turned_back(s, [0])[:, 0]

    def turned_back(self, s: Tensor, turns: Sequence[int]) -> Tensor:
        """(N, turns, planes, side, side): the layer, if the input were turned back by so much."""
        # A field holds few of the S-cells, so summing just those rows beats a matrix product.
        y = F.embedding_bag(
            self.sources[list(turns)].flatten(0, 1),
            s.flatten(0, 1).flatten(1).T.contiguous(),
            per_sample_weights=self.shares[list(turns)].flatten(0, 1),
            mode="sum",
        ).view(len(turns), self.side, self.side, len(s), -1, self.orientations)
        rolled = [
            each.roll(-turn, dims=-1).movedim(2, 0) for turn, each in zip(turns, y, strict=True)
        ]
        return self.respond(torch.stack(rolled, dim=1).flatten(4).movedim(-1, 2))


def _sigma(spacing: float) -> float:
    return max(BLUR_CELLS, 0.4 * spacing)


def _gaussians(centres: Tensor, cells: Tensor, spacing: float) -> Tensor:
    """u(k), (..., centres, cells), for fields that lie `spacing` apart."""
    sigma = _sigma(spacing)
    distance = (centres[..., None, :] - cells).norm(dim=-1)
    u = torch.exp(-0.5 * (distance / sigma) ** 2) * (distance <= FIELD_SIGMAS * sigma)
    return u / u.sum(dim=-1).max()
