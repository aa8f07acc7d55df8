"""A model's answers on a test set, kept so that matrices and paired tests need no model."""

from functools import lru_cache

import numpy as np

from apps.common.files import arrays_load, arrays_store
from ocrsite.ml.evaluation import Scores


def scores_store(scores: Scores) -> str:
    return arrays_store(
        classes=np.array(scores.classes),
        indices=scores.indices,
        labels=scores.labels,
        probabilities=scores.probabilities,
    )


@lru_cache(maxsize=32)
def scores_open(name: str) -> Scores:
    arrays = arrays_load(name)
    classes = tuple(arrays["classes"].tolist())
    return Scores(classes, arrays["indices"], arrays["labels"], arrays["probabilities"])
