"""Taking noise out: pixels that have turned black or white, and the grain of the paper."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from ocrsite.ml.families.neocognitron.stacks import grid

LEAST_SPECK_SHARE = 0.003
NEIGHBOUR_SIGMA_PX = 0.6
ROUNDS = 3
FAINT = 0.12
"""What is left of a removed speck is fainter than this."""
GRAIN_QUANTILE = 0.45
GRAIN_STEPS = 4.0


def despeckle(images: Tensor) -> Tensor:
    """Images (N, 1, H, W) with the noisy ones mended. The others, thin strokes too, are kept."""
    speckled = _speck_share(images) >= LEAST_SPECK_SHARE
    if speckled.any():
        images = images.index_put((speckled,), _mend(images[speckled]))
    return (images - _grain(images)).relu_()


def _grain(images: Tensor) -> Tensor:
    """(N, 1, 1, 1): how high the paper's grain reaches, from the usual step between neighbours."""
    steps = images[:, 0, ::2].diff(dim=2)[:, :, ::2].abs().flatten(1)
    usual = steps.kthvalue(math.ceil(GRAIN_QUANTILE * steps.shape[1]), dim=1).values
    return (
        (GRAIN_STEPS * usual).view(-1, 1, 1, 1).minimum(images.amax(dim=(2, 3), keepdim=True) / 3)
    )


def _speck_share(images: Tensor) -> Tensor:
    """The share (N,) of pixels that are white, with no more than a trace of white around them."""
    white = (images[:, 0] == 1).float()
    padded = F.pad(images[:, 0], (1, 1, 1, 1))
    rows = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    around = rows[:, :, :-2] + rows[:, :, 1:-1] + rows[:, :, 2:] - images[:, 0]
    floor = 8 * images.mean(dim=(2, 3), keepdim=True)[:, 0]
    return (white * (around < floor.clamp_(0.5, 4))).mean(dim=(1, 2))


def _mend(images: Tensor) -> Tensor:
    """Trust a black or white pixel as far as its trusted neighbours bear it out."""
    kernel = torch.exp(-0.5 * grid(3).square().sum(dim=-1) / NEIGHBOUR_SIGMA_PX**2)
    kernel[1, 1] = 0
    kernel = kernel.to(images).expand(2, 1, 3, 3)
    white, black = (images == 1).float(), (images == 0).float()
    grey = 1 - white - black
    tolerance = 0.5 * white + 0.4 * black
    trust = grey + 0.15 * white + 0.5 * black
    for _ in range(ROUNDS):
        sums = F.conv2d(torch.cat([images * trust, trust], dim=1), kernel, padding=1, groups=2)
        expected = sums[:, :1] / sums[:, 1:]
        trust = torch.maximum(grey, torch.sigmoid(8 * (tolerance - (images - expected).abs())))
    return F.threshold(torch.lerp(expected, images, trust), FAINT, 0)
