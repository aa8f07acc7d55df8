"""A bounded part of a dataset that stands for the whole."""

import numpy as np

from ocrsite.ml.arrays import Hashes, Integers
from ocrsite.ml.splits import count_off


def balanced_sample(labels: Integers, hashes: Hashes, most: int) -> Integers:
    """The places of up to `most` distinct images, one of each class in turn, in hash order."""
    _, distinct = np.unique(hashes, return_index=True)
    return distinct[np.argsort(count_off(labels[distinct]), kind="stable")[:most]]
