"""Principal components."""

import torch
from torch import Tensor

MOST_SAMPLED_ROWS = 4096


def sample_of(rows: Tensor, count: int = MOST_SAMPLED_ROWS) -> Tensor:
    """A copy of up to `count` rows from all over `rows`: the same ones under any seed."""
    generator = torch.Generator().manual_seed(0)
    return rows[torch.randperm(len(rows), generator=generator)[:count]]


def principal_axes(rows: Tensor, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """The mean (D,) of `rows`, their first `count` axes (count, D), and the variance along each.

    They are estimated from a sample by subspace iteration (Halko et al. 2011), whose time grows
    only linearly with D. Axes beyond the rank of the rows are zero. The same rows give the same
    axes.
    """
    generator = torch.Generator().manual_seed(0)
    sample = sample_of(rows).float()
    mean = sample.mean(dim=0)
    sample -= mean
    basis = torch.randn(sample.shape[1], min(count + 16, *sample.shape), generator=generator)
    basis = basis.to(sample)
    for _ in range(3):
        basis = torch.linalg.qr(sample.T @ (sample @ basis)).Q
    _, lengths, turn = torch.linalg.svd(sample @ basis, full_matrices=False)
    found = min(count, len(lengths))
    axes, variances = sample.new_zeros(count, len(mean)), sample.new_zeros(count)
    axes[:found] = turn[:found] @ basis.T
    variances[:found] = lengths[:found].square() / len(sample)
    return mean, axes * (variances > 1e-8 * variances[0])[:, None], variances
