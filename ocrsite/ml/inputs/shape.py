"""Shape features: area, projection and gradient histograms, and Fourier descriptors."""

import math
from itertools import product

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.arrays import Floats, Pixels
from ocrsite.ml.batches import in_batches
from ocrsite.ml.tensors import to_tensor

GRID = 16
"""An image of any size is measured at this many points a side."""
BLUR = 0.5
ZONES = 5
BANDS = 8
DIRECTIONS = {
    "left": (1, 0),
    "right": (-1, 0),
    "top": (0, 1),
    "bottom": (0, -1),
    "top left": (1, 1),
    "bottom right": (-1, -1),
    "bottom left": (1, -1),
    "top right": (-1, 1),
}
"""The edges of a stroke, and the way (x, y) in which the ink grows at each."""
FREQUENCIES = [pair for pair in product(range(3), range(5)) if any(pair)]
"""The radial and angular frequency of each Fourier descriptor."""

NAMES = (
    "Area",
    *(f"Ink in {line} band {n + 1}" for line in ("row", "column") for n in range(BANDS)),
    *(f"Fourier, radial {radial}, angular {angular}" for radial, angular in FREQUENCIES),
    *(
        f"{direction.capitalize()} edges, zone row {row + 1}, column {column + 1}"
        for direction, row, column in product(DIRECTIONS, range(ZONES), range(ZONES))
    ),
)
EDGES = len(DIRECTIONS) * ZONES**2
EMPHASIS = (0.3,) * (len(NAMES) - EDGES) + (1.0,) * EDGES
"""How much each feature should count in a distance: the edges say most about the class."""


class ShapeFeatures(nn.Module):
    """(N, 1, H, W) float32 images to the features (N, D) that `names` lists, each in [0, 1].

    Inside, the image is the last axis: every filter is then one large matrix product.
    """

    names = NAMES
    down: Tensor
    across: Tensor
    zones: Tensor
    waves: Tensor

    def __init__(self, height: int, width: int) -> None:
        super().__init__()
        self.register_buffer("down", _level_and_slope(height), persistent=False)
        self.register_buffer("across", _level_and_slope(width), persistent=False)
        self.register_buffer("zones", _zones(), persistent=False)
        self.register_buffer("waves", _polar_waves(), persistent=False)

    def forward(self, images: Tensor) -> Tensor:
        height, width = images.shape[2:]
        columns = images.flatten(1).T.contiguous().view(height, -1)
        levels, slopes = (self.down @ columns).view(2, GRID, width, -1)
        level, slope = self.across[:GRID], self.across[GRID:]
        ink = level @ levels
        area = ink.mean(dim=(0, 1))[None]
        shares = ink / (area * GRID**2 + 1e-6)
        edges = self._gradient_histograms(slope @ levels, level @ slopes)
        return torch.cat([area, _projections(shares), self._fourier(shares), edges]).T

    def _fourier(self, shares: Tensor) -> Tensor:
        """Generic Fourier descriptors (Zhang and Lu 2002), which turning does not change."""
        real, imaginary = self.waves @ shares.flatten(0, 1)
        return (real.square() + imaginary.square()).sqrt()

    def _gradient_histograms(self, x: Tensor, y: Tensor) -> Tensor:
        """Each gradient split between its two nearest directions, and summed in soft zones.

        The root of each share of the total makes them independent of contrast (Liu et al. 2003).
        """
        left, right, top, bottom = x.relu(), (-x).relu_(), y.relu(), (-y).relu_()
        corners = [(top, left), (bottom, right), (bottom, left), (top, right)]
        level, upright = left + right, top + bottom
        sides = [left - upright, right - upright, top - level, bottom - level]
        planes = [side.relu_() for side in sides] + [torch.minimum(*pair) for pair in corners]
        rows = torch.stack([self.zones @ plane.flatten(1) for plane in planes])
        sums = (self.zones @ rows.view(len(planes) * ZONES, GRID, -1)).view(EDGES, -1)
        return (sums / (sums.sum(dim=0) + 1e-6)).sqrt_()


def shape_features(images: Pixels) -> tuple[Floats, tuple[str, ...]]:
    """The features (N, D) of any number of images, and a name for each column."""
    features = in_batches(ShapeFeatures(*images.shape[1:]), to_tensor(images))
    return features.numpy(), NAMES


def preferred_images(weights: Tensor) -> Tensor:
    """For rows of weights (K, D) on the features, images (K, GRID, GRID) with such edges."""
    zones = _zones()
    planes = zones.T @ weights[:, -EDGES:].unflatten(1, (-1, ZONES, ZONES)) @ zones
    x, y = torch.einsum("kdhw,da->akhw", planes, torch.tensor(list(DIRECTIONS.values())).float())
    level, slope = _level_and_slope(GRID).split(GRID)
    return level.T @ x @ slope + slope.T @ y @ level


def by_zone(amounts: Tensor) -> Tensor:
    """An amount (D,) for each feature, summed over the edges of each zone (ZONES, ZONES)."""
    return amounts[-EDGES:].view(-1, ZONES, ZONES).sum(dim=0)


def _projections(shares: Tensor) -> Tensor:
    lines = torch.cat([shares.sum(dim=1), shares.sum(dim=0)])
    return lines.view(2 * BANDS, GRID // BANDS, -1).sum(dim=1)


def _offsets(points: int, pixels: int) -> Tensor:
    """How far each pixel's centre lies from each of some evenly spread points, in pixels."""
    centres = (torch.arange(points) + 0.5) * pixels / points
    return torch.arange(pixels) + 0.5 - centres[:, None]


def _bells(offsets: Tensor, sigma: float) -> Tensor:
    # Tails are cut, since products with denormal numbers are very slow.
    return F.threshold((-0.5 * (offsets / sigma).square()).exp(), 1e-4, 0.0) / (
        sigma * math.sqrt(2 * math.pi)
    )


def _zones() -> Tensor:
    return _bells(_offsets(ZONES, GRID), 0.45 * GRID / ZONES)


def _level_and_slope(pixels: int) -> Tensor:
    """(2 GRID, pixels): a Gaussian around each grid point, then each one's derivative."""
    offsets = _offsets(GRID, pixels)
    sigma = max(BLUR * pixels / GRID, 0.6)
    bells = _bells(offsets, sigma)
    slopes = bells * offsets * pixels / (GRID * sigma**2)
    return torch.cat([bells, slopes])


def _polar_waves() -> Tensor:
    """(2, F, GRID²): the real and imaginary part of each frequency's wave around the centre."""
    line = _offsets(1, GRID)[0] / GRID
    y, x = torch.cartesian_prod(line, line).T
    radial, angular = torch.tensor(FREQUENCIES).T[:, :, None]
    phase = 2 * math.pi * radial * 2 * x.hypot(y) + angular * y.atan2(x)
    return torch.stack([phase.cos(), phase.sin()])
