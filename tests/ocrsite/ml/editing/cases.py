"""A tiny dataset whose images carry their own number, and random edits to it."""

import numpy as np
from hypothesis import strategies as st

from ocrsite.ml.dataset import Dataset
from ocrsite.ml.editing.edits import Edit

BASE = Dataset(
    images=np.arange(12, dtype=np.uint8).reshape(12, 1, 1),
    labels=np.arange(12) % 4,
    split=np.repeat(np.array([0, 1, 2], np.uint8), 4),
    classes=("a", "b", "c", "d"),
)
names = st.sampled_from("abcdxy")
# Image 0 is never removed, so that no dataset becomes empty.
edits = st.builds(
    Edit,
    rename=st.dictionaries(st.sampled_from(BASE.classes), names, max_size=2),
    relabel=st.dictionaries(st.integers(0, 11), names, max_size=4),
    remove=st.frozensets(st.integers(1, 11), max_size=3),
)


def labelling(dataset):
    """Each image's class name, by the image's number."""
    numbers = dataset.images.ravel().tolist()
    return {n: dataset.classes[label] for n, label in zip(numbers, dataset.labels, strict=True)}
