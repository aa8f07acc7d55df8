"""Placing images in a space of a few named axes, so that their classes can be plotted."""

from dataclasses import dataclass

import numpy as np
import torch

from ocrsite.ml.arrays import Floats, Pixels
from ocrsite.ml.inputs.components import principal_axes
from ocrsite.ml.inputs.shape import shape_features

COMPONENTS = 8


@dataclass(frozen=True, eq=False)
class Space:
    """Each image's coordinates (N, D), a name for each of the D axes, and the two to show first."""

    coordinates: Floats
    axes: tuple[str, ...]
    best_axes: tuple[int, int] = (0, 1)


def feature_space(images: Pixels) -> Space:
    """The lecture's shape features. Shown first are the area, and the feature that varies most."""
    features, names = shape_features(images)
    return Space(features, names, (0, 1 + int(features[:, 1:].var(axis=0).argmax())))


def pixel_space(images: Pixels) -> Space:
    return principal_space(np.divide(images.reshape(len(images), -1), 255, dtype=np.float32))


def principal_space(vectors: Floats) -> Space:
    """The first principal components of (N, D) vectors, such as a model's embeddings."""
    rows = torch.from_numpy(vectors)
    mean, axes, variances = principal_axes(rows, COMPONENTS)
    shares = variances / rows.var(dim=0, correction=0).sum().clamp(min=1e-12)
    names = (f"Component {n} ({share:.0%} of variance)" for n, share in enumerate(shares, 1))
    return Space(((rows - mean) @ axes.T).numpy(), tuple(names))
