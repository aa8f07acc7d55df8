"""Minibatch gradient descent: the one loop that trains every neural family, on a CPU or a GPU."""

from ocrsite.ml.descent.loop import descend
from ocrsite.ml.descent.losses import Loss, squared_error
from ocrsite.ml.descent.plan import OptimiserName, Plan, Schedule
from ocrsite.ml.descent.stages import Stage, run_stages

__all__ = [
    "Loss",
    "OptimiserName",
    "Plan",
    "Schedule",
    "Stage",
    "descend",
    "run_stages",
    "squared_error",
]
