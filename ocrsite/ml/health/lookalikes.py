"""Finding images that are all but identical, without comparing every pair.

Such images differ by compression, faint noise, brightness or resampling. Each of a few
random-projection trees divides the images into small leaves, and only those that share a leaf are
compared, so the work grows as N log N.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from ocrsite.ml.arrays import Floats, Integers, Pixels

SIDE_PX = 16
# A JPEG of quality 75 stays above this, and one MNIST digit in a thousand has such a neighbour.
LEAST_CORRELATION = 0.995
TREES = 6
LEAF_IMAGES = 256
SKETCH_LENGTH = 32
BATCH_IMAGES = 16384


def find_lookalikes(images: Pixels, which: Integers) -> Integers:
    """For each image in `which`, the place in `which` of its group's first image.

    Only a group's first image draws others in, so that a chain of slight changes is not one group.
    """
    rng = np.random.default_rng(0)
    thumbnails = _thumbnails(images, which)
    directions = rng.standard_normal((thumbnails.shape[1], SKETCH_LENGTH), np.float32)
    batches = np.split(thumbnails, range(BATCH_IMAGES, len(which), BATCH_IMAGES))
    sketches = np.concatenate([_unit_vectors(batch) @ directions for batch in batches])

    first = np.arange(len(which))
    for _ in range(TREES):
        for leaf in _leaves(sketches, np.unique(first), rng):
            vectors = _unit_vectors(thumbnails[leaf])
            alike = np.triu(vectors @ vectors.T >= LEAST_CORRELATION, 1)
            for row in np.flatnonzero(alike.any(axis=1)):
                if first[leaf[row]] == leaf[row]:
                    first[leaf[alike[row]]] = leaf[row]
        first = first[first]
    return first


def _leaves(sketches: Floats, members: Integers, rng: np.random.Generator) -> Iterator[Integers]:
    """Halve `members` again and again, across the line between two of them. They stay sorted."""
    if len(members) <= LEAF_IMAGES:
        yield members
        return
    one, other = sketches[members[rng.integers(len(members), size=2)]]
    order = np.argpartition(sketches[members] @ (one - other), len(members) // 2)
    for half in np.split(order, [len(members) // 2]):
        yield from _leaves(sketches, members[np.sort(half)], rng)


def _thumbnails(images: Pixels, which: Integers) -> Pixels:
    height, width = (min(side, SIDE_PX) for side in images.shape[1:])
    thumbnails = np.empty((len(which), height, width), np.uint8)
    for thumbnail, index in zip(thumbnails, which, strict=True):
        cv2.resize(images[index], (width, height), thumbnail, interpolation=cv2.INTER_AREA)
    return thumbnails.reshape(len(which), height * width)


def _unit_vectors(rows: Pixels) -> Floats:
    """Rows whose dot products are their correlations. A flat row correlates with nothing."""
    centred = rows - rows.mean(axis=1, keepdims=True, dtype=np.float32)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-3)
