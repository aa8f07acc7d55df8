"""The parts of the fitted top stage. Each is solved in closed form, with no gradient."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.batches import products
from ocrsite.ml.inputs.components import principal_axes

WHITENING = 0.15
SHARPNESS = 1.3
RIDGE = 0.1
ROWS_AT_ONCE = 2048
BLOCK = 400
SUBSPACE_DIRECTIONS = 40
FAINT_VARIANCE = 0.002


class Code(nn.Module):
    """The last C-layer as a short unit vector: its principal components, mildly whitened."""

    axes: Tensor
    offset: Tensor

    def __init__(self, inputs: int, length: int) -> None:
        super().__init__()
        self.register_buffer("axes", torch.zeros(length, inputs))
        self.register_buffer("offset", torch.zeros(length))

    def fit(self, views: Tensor) -> None:
        mean, axes, variances = principal_axes(views, len(self.axes))
        self.axes.copy_(axes * variances.clamp(min=1e-12)[:, None] ** -WHITENING)
        self.offset.copy_(-self.axes @ mean)

    def forward(self, views: Tensor) -> Tensor:
        return F.normalize(products(views, self.axes, self.offset), dim=1)


@dataclass(frozen=True, eq=False)
class Sums:
    """The normal equations of a least-squares fit. Those of several sets of rows add up."""

    gram: Tensor
    moments: Tensor
    rows: int

    def __add__(self, other: Sums) -> Sums:
        return Sums(self.gram + other.gram, self.moments + other.moments, self.rows + other.rows)

    def __sub__(self, other: Sums) -> Sums:
        return Sums(self.gram - other.gram, self.moments - other.moments, self.rows - other.rows)


class ReferenceCells(nn.Module):
    """Cells tuned to remembered codes, and the mix of them that best gives each output.

    This is kernel ridge regression on a sample of centres (Nyström's approximation).
    """

    references: Tensor
    weights: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("references", torch.empty(0))
        self.register_buffer("weights", torch.empty(0))

    def remember(self, codes: Tensor, count: int) -> None:
        self.references = codes[torch.randperm(len(codes), device=codes.device)[:count]]

    def sums(self, codes: Tensor, targets: Tensor) -> Sums:
        count = len(self.references)
        gram = codes.new_zeros(count, count, dtype=torch.float64)
        moments = gram.new_zeros(count, targets.shape[1])
        for some, wanted in zip(
            codes.split(ROWS_AT_ONCE), targets.split(ROWS_AT_ONCE), strict=True
        ):
            by_cell = self._responses(self.references, some)
            # The matrix is symmetric, and only its lower triangle is ever read.
            for start in range(0, count, BLOCK):
                stop = start + BLOCK
                gram[start:stop, :stop] += products(by_cell[:stop], by_cell[start:stop]).T
            moments += by_cell @ wanted
        return Sums(gram, moments, len(codes))

    def solve(self, sums: Sums) -> None:
        matrix = sums.gram + RIDGE * self._responses(self.references, self.references)
        # This outweighs the rounding of the sums, so that equal references do no harm.
        matrix.diagonal().add_(1e-3 + 2e-6 * sums.rows)
        factor = torch.linalg.cholesky(matrix)
        self.weights = torch.cholesky_solve(sums.moments, factor).float()

    def check(self, length: int, outputs: int) -> None:
        count = len(self.references)
        if (self.references.shape, self.weights.shape) != ((count, length), (count, outputs)):
            raise ValueError("The reference cells do not fit the settings.")

    def forward(self, codes: Tensor) -> Tensor:
        return self._responses(codes, self.references) @ self.weights

    @staticmethod
    def _responses(codes: Tensor, others: Tensor) -> Tensor:
        return products(SHARPNESS * codes, others).sub_(SHARPNESS).exp_()


class Subspaces(nn.Module):
    """For each class, the directions along which its codes vary."""

    directions: Tensor

    def __init__(self, classes: int, length: int) -> None:
        super().__init__()
        directions = min(SUBSPACE_DIRECTIONS, length)
        self.register_buffer("directions", torch.zeros(classes, directions, length))

    def fit(self, codes: Tensor, labels: Tensor) -> None:
        counts = labels.bincount(minlength=len(self.directions)).tolist()
        for directions, own in zip(
            self.directions, codes[labels.argsort()].split(counts), strict=True
        ):
            scatter = (own.T @ own / max(len(own), 1)).double()
            variances, axes = (
                part[..., -SUBSPACE_DIRECTIONS:] for part in torch.linalg.eigh(scatter)
            )
            variances = variances.clamp(min=0)
            directions.copy_((axes * (variances / (variances + FAINT_VARIANCE)).sqrt()).T)

    def forward(self, codes: Tensor) -> Tensor:
        """(N, C): minus the logarithm of what each class leaves unexplained."""
        along = products(codes, self.directions.flatten(0, 1)).unflatten(
            1, self.directions.shape[:2]
        )
        return -(1 - along.square().sum(dim=2)).clamp(min=1e-3).log()
