"""Examining a dataset for the faults that spoil training or flatter test results."""

import math
from collections.abc import Callable

import numpy as np

from ocrsite.ml.arrays import Floats, Integers, Mask, Pixels
from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.health.findings import REMOVE, Fault, Finding, Findings
from ocrsite.ml.health.lookalikes import find_lookalikes
from ocrsite.ml.health.second_opinion import Opinion, second_opinion

SUSPECT_ODDS_PER_CLASS = 3
"""The more classes there are, the more of them a right label loses to by chance."""
BLANK_CONTRAST = 0.05
"""Of the dataset's median contrast."""
IMBALANCE_RATIO = 5


def examine(dataset: Dataset, progress: Callable[[float], None] = lambda _: None) -> Findings:
    """Every kind of finding, empty where the dataset is sound. The same data gives the same."""
    blank = _are_blank(dataset.images)
    copy_of = _first_copies(dataset)
    distinct = np.flatnonzero((copy_of == np.arange(len(dataset))) & ~blank)
    leaders = np.arange(len(dataset))
    leaders[distinct] = distinct[find_lookalikes(dataset.images, distinct)]
    origin = leaders[copy_of]
    progress(0.3)
    opinion = second_opinion(dataset, dataset.hashes[origin], lambda f: progress(0.4 + 0.6 * f))

    agreed = _most_believable(dataset.labels, copy_of, opinion.doubts)
    # Of several copies, the one to keep has the right label and, if possible, is a test image.
    worth = (dataset.labels == agreed) * len(Split) + dataset.split
    # Lookalikes under different labels, such as O and 0 in one font, are not surplus.
    _, same_label = np.unique(origin * len(dataset.classes) + dataset.labels, return_inverse=True)
    return {
        Fault.STRADDLING: _straddling(dataset, origin),
        Fault.CONFLICTS: _conflicts(dataset, copy_of, agreed),
        Fault.SUSPECTS: _suspects(opinion, blank, len(dataset.classes)),
        Fault.COPIES: _surplus(dataset, np.arange(len(dataset)), copy_of, worth),
        Fault.LOOKALIKES: _surplus(dataset, distinct, same_label, worth),
        Fault.BLANKS: _ungrouped(np.flatnonzero(blank), np.full(blank.sum(), REMOVE)),
        Fault.IMBALANCE: _rare_classes(dataset),
    }


def _conflicts(dataset: Dataset, copy_of: Integers, agreed: Integers) -> Finding:
    images = np.flatnonzero(np.isin(copy_of, copy_of[dataset.labels != agreed]))
    images = images[np.lexsort((dataset.labels[images] != agreed[images], copy_of[images]))]
    return Finding(images, copy_of[images], agreed[images])


def _surplus(dataset: Dataset, images: Integers, groups: Integers, worth: Integers) -> Finding:
    """Of those `images` that share a group, all are advised away but the one of most `worth`."""
    images = images[np.bincount(groups[images])[groups[images]] > 1]
    images = images[np.lexsort((-worth[images], groups[images]))]
    is_first = np.diff(groups[images], prepend=-1) != 0
    return Finding(images, groups[images], np.where(is_first, dataset.labels[images], REMOVE))


def _most_believable(labels: Integers, groups: Integers, doubts: Floats) -> Integers:
    """For each image, the least doubted label in its group."""
    order = np.lexsort((doubts, groups))
    return labels[order[np.searchsorted(groups[order], groups)]]


def _first_copies(dataset: Dataset) -> Integers:
    """For each image, the first with the same pixels."""
    _, first, inverse = np.unique(dataset.hashes, return_index=True, return_inverse=True)
    return first[inverse]


def _are_blank(images: Pixels) -> Mask:
    contrast = np.ptp(images, axis=(1, 2))
    return contrast <= BLANK_CONTRAST * np.median(contrast)


def _straddling(dataset: Dataset, origin: Integers) -> Finding:
    """The held-out side keeps its images, so that results stay comparable across versions."""
    side = np.zeros(len(dataset), np.uint8)
    np.maximum.at(side, origin, dataset.split)
    leaked = dataset.split != side[origin]
    images = np.flatnonzero(np.isin(origin, origin[leaked]))
    images = images[np.lexsort((leaked[images], origin[images]))]
    return Finding(images, origin[images], np.where(leaked, REMOVE, dataset.labels)[images])


def _suspects(opinion: Opinion, blank: Mask, classes: int) -> Finding:
    images = np.flatnonzero((opinion.doubts > math.log(SUSPECT_ODDS_PER_CLASS * classes)) & ~blank)
    images = images[np.argsort(-opinion.doubts[images], kind="stable")]
    return _ungrouped(images, opinion.alternatives[images])


def _rare_classes(dataset: Dataset) -> Finding:
    """No edit can mend this: the advice leaves every image as it is."""
    sizes = np.bincount(dataset.labels)[dataset.labels]
    images = np.flatnonzero(sizes * IMBALANCE_RATIO < sizes.max())
    images = images[np.lexsort((dataset.labels[images], sizes[images]))]
    return Finding(images, dataset.labels[images], dataset.labels[images])


def _ungrouped(images: Integers, advice: Integers) -> Finding:
    return Finding(images, np.zeros_like(images), advice)
