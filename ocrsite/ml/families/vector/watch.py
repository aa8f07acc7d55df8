"""Reporting one fit that is only a part of a run, such as a fold of cross-validation."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from torch import Tensor

from ocrsite.ml.evaluation import confusion_matrix
from ocrsite.ml.progress import Monitor, Progress
from ocrsite.ml.tensors import Tensors
from ocrsite.ml.training_data import Examples, HeldOut

SHORTEST_GAP_S = 0.2
SHARE_OF_TIME = 0.03
WIDEST_GAP = 0.125
"""However quick a fit is, its curves get a point whenever this share of it has passed."""
MOST_WATCHED_ROWS = 1000


@dataclass
class Part(Monitor):
    """Maps a fit's progress onto the stretch from `start` to `end` of the whole run.

    Only one part of a run has `curves`, or they would start afresh with each. A run can resume
    only if it has a single part.
    """

    monitor: Monitor
    start: float
    end: float
    stage: str
    curves: bool = False
    resumes: bool = False

    def report(self, progress: Progress) -> None:
        fraction = self.start + progress.fraction * (self.end - self.start)
        shown = progress if self.curves else Progress(fraction)
        self.monitor.report(replace(shown, fraction=fraction, stage=self.stage))

    def checkpoint(self, state: Callable[[], Tensors]) -> None:
        if self.resumes:
            self.monitor.checkpoint(state)

    def resume(self) -> Tensors | None:
        return self.monitor.resume() if self.resumes else None


class Watch:
    """Takes every step of a fit, and reports as many as it can at a small cost.

    `decide` gives the scores of validation rows as the fit now stands.
    """

    def __init__(
        self, part: Part, validation: Examples, decide: Callable[[Tensor], Tensor]
    ) -> None:
        self.part = part
        self.watched = validation[:: math.ceil(len(validation) / MOST_WATCHED_ROWS) or 1]
        self.decide = decide
        self.due = 0.0
        self.reported = 0.0

    def step(
        self, fraction: float, loss: float | None = None, gradient_norm: float | None = None
    ) -> None:
        started = time.monotonic()
        if started < self.due and fraction < min(1, self.reported + WIDEST_GAP):
            return
        progress = Progress(fraction, loss=loss, gradient_norm=gradient_norm)
        if self.part.curves and len(self.watched):
            held_out = HeldOut(self.decide(self.watched.images), self.watched.labels)
            progress = with_answers(progress, held_out)
        self.part.report(progress)
        self.reported = fraction
        self.due = started + max(SHORTEST_GAP_S, (time.monotonic() - started) / SHARE_OF_TIME)


def with_answers(progress: Progress, held_out: HeldOut) -> Progress:
    """`progress` with the accuracy and confusion of `held_out`, if that holds any images."""
    if not len(held_out.labels):
        return progress
    confusion = confusion_matrix(
        held_out.labels.cpu().numpy(),
        held_out.scores.argmax(dim=1).cpu().numpy(),
        held_out.scores.shape[1],
    )
    return replace(progress, accuracy=held_out.accuracy, confusion=confusion)
