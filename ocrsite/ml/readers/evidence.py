"""Which of several ways to label the same images is meant: the one under which alike look alike."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from natsort import natsorted

from ocrsite.ml.arrays import Integers, Pixels

_MOST_QUERIES, _MOST_REFERENCES = 400, 3000
_CLEARLY_BETTER = 1.3


@dataclass(frozen=True)
class Support:
    """How well a labelling fits the images.

    `agreement` is how often an image's nearest neighbour shares its label: 0 at chance, 1 always.
    `strength` also grows with the number of classes, so that `10` beats its first digit.
    """

    agreement: float
    strength: float


def supports(images: Pixels, labellings: Mapping[str, Sequence[str]]) -> dict[str, Support]:
    """Judge each labelling, in which an empty string leaves an image out."""
    queries, neighbours = _nearest_neighbours(images)
    return {
        key: _support([labels[i] for i in queries], [labels[i] for i in neighbours])
        for key, labels in labellings.items()
    }


def front_runners(support: Mapping[str, Support]) -> list[str]:
    """The best labelling and any that it does not clearly beat; all, if none beats chance."""
    ranked = sorted(support, key=lambda key: -support[key].strength)
    least = support[ranked[0]].strength / _CLEARLY_BETTER
    return [key for key in ranked if support[key].strength >= least]


def describe(labels: Sequence[str]) -> str:
    """Such as `10 classes: 0, 1, 2, 3, 4, …`."""
    names = set(labels) - {""}
    shown = ", ".join(name[:20] for name in natsorted(sorted(names)[:1000])[:5])
    return f"{len(names):,} classes: {shown}{', …' if len(names) > 5 else ''}"


def _nearest_neighbours(images: Pixels) -> tuple[Integers, Integers]:
    chosen = np.random.default_rng(0).permutation(len(images))[:_MOST_REFERENCES]
    points = np.stack([_thumbnail(images[index]) for index in chosen])
    similarity = points[:_MOST_QUERIES] @ points.T
    # An image itself, or a copy of it, shows nothing.
    similarity[similarity > 0.9999] = -1
    return chosen[:_MOST_QUERIES], chosen[similarity.argmax(axis=1)]


def _thumbnail(image: Pixels) -> np.ndarray:
    """The ink, cropped and blurred, as a unit vector."""
    left, top, width, height = cv2.boundingRect((image > image.max() // 2).astype(np.uint8))
    ink = image[top : top + height, left : left + width] if width else image
    small = cv2.resize(ink.astype(np.float32), (12, 12), interpolation=cv2.INTER_AREA)
    point = cv2.GaussianBlur(small, (3, 3), 0).ravel()
    point = point - point.mean()
    return point / max(float(np.linalg.norm(point)), 1e-6)


def _support(own: list[str], nearest: list[str]) -> Support:
    pairs = np.array([pair for pair in zip(own, nearest, strict=True) if all(pair)]).reshape(-1, 2)
    if not len(pairs):
        return Support(0, 0)
    _, sizes = np.unique(pairs[:, 0], return_counts=True)
    chance = float(((sizes / len(pairs)) ** 2).sum())
    observed = float((pairs[:, 0] == pairs[:, 1]).mean())
    if observed <= chance + 2.5 * math.sqrt(chance * (1 - chance) / len(pairs)):
        return Support(0, 0)
    # Labels of one character each are what a dataset of characters is most likely to have.
    prior = 1.5 if all(len(label) == 1 for label in own if label) else 1
    strength = prior * observed * math.log(observed / chance) * len(pairs) / len(own)
    return Support((observed - chance) / (1 - chance), strength)
