"""Minibatch gradient descent: the one loop that trains every neural family, on a CPU or a GPU."""

from ocrsite.ml.descent.loop import descend
from ocrsite.ml.descent.losses import Loss, squared_error
from ocrsite.ml.descent.plan import Plan

__all__ = ["Loss", "Plan", "descend", "squared_error"]
