"""The learned check of whether a mark is writing or clutter.

It never sees a mark's shape as such, only how sharp, even and alone on its paper the mark is, so it
serves any script. One small network judges each mark by itself; a second judges it again beside
the marks that the first believed in. `ocrsite retrain clutter` fits both on generated scenes.
"""

from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Floats, Integers, Pixels
from ocrsite.ml.images.ink import Layer

WEIGHTS_PATH = Path(__file__).parent.parent / "built_in" / "clutter.npz"
STAGES = ("alone", "beside")

Network = list[tuple[Floats, Floats]]
"""The weights and biases of each layer, with a ReLU between them."""

_MOST_POINTS = 30_000
_GRID = np.linspace(-1, 1, 10)
_RIM = np.maximum(*np.abs(np.meshgrid(_GRID, _GRID))).ravel() == 1


def chances(features: Floats) -> Floats:
    """For each of a layer's marks, from `describe`, the probability that it is writing."""
    alone, beside = _networks()
    return sigmoid(logits(beside, in_context(features, logits(alone, features))))


def weights(features: Floats) -> Floats:
    """How much of a photo each mark accounts for: its length times its contrast."""
    return np.exp(features[:, 0] + features[:, 1])


def describe(layer: Layer) -> Floats:
    """(N, F) measures of a layer's marks."""
    marks = layer.marks
    left, top, width, height = marks.boxes.T
    frame_height, frame_width = layer.shade.shape
    frame = np.sqrt(layer.shade.size)
    side = np.maximum(width, height)
    inside = _inside(layer)
    contrast, depth = inside["contrast"] + 1, inside["depth"] + 1
    length = np.maximum(inside["outline"] * marks.areas / 2, 1)
    stroke = marks.areas / length
    paper = 255 - inside["paper"] if layer.light_ink else inside["paper"]
    touches = [left, top, frame_width - left - width, frame_height - top - height]
    ratios = [
        length / frame,
        contrast / 255,
        contrast / layer.noise,
        depth,
        side,
        side / frame,
        side / stroke,
        stroke,
        stroke / layer.kernel_px,
        height / width,
        length / side,
        marks.areas / (width * height),
        height / frame_height,
        width / frame_width,
        paper + 8,
        (inside["paper"] + 32) / (np.median(layer.paper[::8, ::8]) + 32),
        inside["slope"] / (inside["outline"] + 0.01) / depth + 0.02,
        inside["paper_step"] / depth + 0.02,
        inside["contrast_spread"] / contrast + 0.02,
        (inside["ridge"] + 1) / contrast,
        inside["near_border"] + 0.02,
        inside["near_ruling"] + 0.02,
        inside["faint"] + 0.05,
        np.min(touches, axis=0) / side + 0.02,
        np.full(len(marks), len(marks)),
        np.full(len(marks), frame),
    ]
    flags = [
        np.sum(np.less(touches, 2), axis=0),
        *np.outer([layer.light_ink, layer.rulings is not None], side > 0),
    ]
    around = [_around(layer, reach, inside["paper"], depth, contrast) for reach in (0.65, 1.6)]
    return np.vstack([np.log(ratios), flags, inside["level"], *around], dtype=np.float32).T


def in_context(features: Floats, first_logits: Floats) -> Floats:
    """The features again, and how each differs from that of the layer's likely writing."""
    belief = sigmoid(first_logits) ** 2 * weights(features) + 1e-9
    usual = belief @ features / belief.sum()
    summary = [np.log(belief.sum()), np.log(sigmoid(first_logits).sum() + 0.1), first_logits.max()]
    extras = np.c_[first_logits, np.log(belief / belief.max()), np.tile(summary, (len(belief), 1))]
    return np.hstack([features, features - usual, extras.clip(-12, 12)], dtype=np.float32)


def logits(network: Network, features: Floats) -> Floats:
    for weight, bias in network[:-1]:
        features = np.maximum(features @ weight + bias, 0)
    return (features @ network[-1][0] + network[-1][1])[:, 0]


def sigmoid(values: Floats) -> Floats:
    return (1 + np.tanh(values / 2)) / 2


def save_networks(networks: list[Network], file: BinaryIO) -> None:
    """Each layer is stored as one matrix, with its bias as the last row."""
    arrays = {
        f"{stage}.{number}": np.vstack(layer, dtype=np.float32)
        for stage, network in zip(STAGES, networks, strict=True)
        for number, layer in enumerate(network)
    }
    np.savez(file, allow_pickle=False, **arrays)


@cache
def _networks() -> list[Network]:
    with np.load(WEIGHTS_PATH) as arrays:
        return [
            [(arrays[name][:-1], arrays[name][-1]) for name in arrays if name.startswith(stage)]
            for stage in STAGES
        ]


def _inside(layer: Layer) -> dict[str, NDArray[np.float64]]:
    """Averages over each mark's own pixels, or over a sample of them if there are many."""
    where, which = layer.marks.pixels
    if len(where) > _MOST_POINTS:
        kept = np.sort(np.random.default_rng(0).integers(len(where), size=_MOST_POINTS))
        where, which = where[kept], which[kept]
    height, width = layer.shade.shape
    y, x = np.divmod(where, width)

    def neighbours(image: Pixels, distance: int) -> Floats:
        """(4, N): the pixels that far to the left, right, top and bottom."""
        steps = [-np.minimum(x, distance), np.minimum(width - 1 - x, distance)]
        steps += [-np.minimum(y, distance) * width, np.minimum(height - 1 - y, distance) * width]
        return image.ravel()[where + np.array(steps)].astype(np.float32)

    def here(image: Pixels) -> Floats:
        return image.ravel()[where].astype(np.float32)

    bare = neighbours(layer.mask, 1) == 0
    sideways, upright = bare[:2].sum(axis=0), bare[2:].sum(axis=0)
    outline = np.hypot(sideways, upright)
    count = len(layer.marks)
    contrast, strongest = here(layer.contrast), np.zeros(count, np.float32)
    np.maximum.at(strongest, which, contrast)
    rulings = np.zeros_like(layer.mask) if layer.rulings is None else layer.rulings
    values = {
        "contrast": contrast,
        "square": contrast**2,
        "ridge": here(layer.ridge),
        "paper": (paper := here(layer.paper)),
        "depth": paper - here(layer.shade),
        "outline": outline,
        "near_ruling": neighbours(rulings, 3).max(axis=0) > 0,
        "faint": contrast < 0.5 * strongest[which],
        "level": upright - sideways,
        "slope": np.ptp(neighbours(layer.shade, 1), axis=0) * outline,
        "paper_step": np.ptp(neighbours(layer.paper, 6), axis=0),
        "near_border": np.minimum(np.minimum(x, width - 1 - x), np.minimum(y, height - 1 - y)) < 4,
    }
    sizes = np.maximum(np.bincount(which, minlength=count), 1)
    means = {name: np.bincount(which, value, count) / sizes for name, value in values.items()}
    means["level"] /= means["outline"] + 0.01
    means["contrast_spread"] = np.sqrt((means["square"] - means["contrast"] ** 2).clip(0))
    return means


def _around(
    layer: Layer,
    reach: float,
    paper: NDArray[np.float64],
    depth: NDArray[np.float64],
    contrast: NDArray[np.float64],
) -> NDArray[np.float64]:
    """(F, N): how unlike clean paper it is, up to `reach` times a mark's size from its middle."""
    where = _grid(layer, reach)
    others = layer.marks.labels.ravel()[where] != layer.marks.numbers[:, None]
    inked = layer.mask.ravel()[where] > 0
    darkness = ((paper[:, None] - layer.shade.ravel()[where]) / depth[:, None]).clip(-2, 2)
    haze = (layer.contrast.ravel()[where] / contrast[:, None]).clip(0, 3)
    unlike = np.abs(paper[:, None] - layer.paper.ravel()[where]) / (depth[:, None] + 8)

    def mean(values: NDArray[np.generic], among: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.log(np.sum(values * among, axis=1) / (among.sum(axis=1) + 0.1) + 0.02)

    return np.array(
        [
            mean(inked, others),
            mean(haze, others),
            mean(haze, ~inked),
            mean(haze > 1.5, others),
            mean(darkness > 0.5, ~inked),
            mean(darkness < -0.5, others),
            mean(darkness > 0.5, others & _RIM),
            mean(np.abs(darkness), ~inked),
            mean(unlike.clip(0, 2), others),
            np.median(darkness[:, _RIM], axis=1),
        ]
    )


def _grid(layer: Layer, reach: float) -> Integers:
    """(N, 100) flat indices of points around each mark."""
    height, width = layer.shade.shape
    corner, size = layer.marks.boxes[:, :2], layer.marks.boxes[:, 2:]
    radius = reach * np.maximum(size, 0.6 * size.max(axis=1, keepdims=True)) + 2
    x, y = ((corner + size / 2).T[..., None] + radius.T[..., None] * _GRID).astype(np.int64)
    where = y.clip(0, height - 1)[:, :, None] * width + x.clip(0, width - 1)[:, None]
    return where.reshape(-1, _GRID.size**2)
