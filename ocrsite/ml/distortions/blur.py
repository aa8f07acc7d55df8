"""Loss of focus."""

import torch
from torch import Generator, Tensor

from ocrsite.ml.distortions.base import Severity, per_image, register
from ocrsite.ml.severity import Axis


@register(
    "blur",
    "Blur",
    "Out of focus: a Gaussian with this standard deviation.",
    Axis("px", limits=(0, 8), usual=(0, 3.6), step=0.05),
)
def blur(images: Tensor, sigma_px: Severity, generator: Generator | None = None) -> Tensor:
    sigma = per_image(sigma_px, images).flatten().clamp(min=0.01)
    height, width = images.shape[2:]
    return (_smoothing(sigma, height) @ (images @ _smoothing(sigma, width))).clamp_(max=1)


def _smoothing(sigma: Tensor, side: int) -> Tensor:
    """The matrix (side, side) that blurs along one axis, or one for each image, to broadcast."""
    reach = torch.arange(1 - side, side).to(sigma)
    # Far weights would be subnormal numbers, with which a CPU multiplies very slowly.
    kernel = (-0.5 * (reach / sigma[:, None]).square()).softmax(dim=1).round(decimals=8)
    matrices = kernel.unfold(1, side, 1).flip(1)
    return matrices[0] if len(sigma) == 1 else matrices[:, None]
