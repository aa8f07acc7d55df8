"""Reporting one fit that is only a part of a run, such as a fold of cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from torch import Tensor

from ocrsite.ml.progress import Monitor, Progress
from ocrsite.ml.tensors import Tensors
from ocrsite.ml.training_data import Examples, HeldOut
from ocrsite.ml.watching import MOST_WATCHED_IMAGES, Pace, with_answers


@dataclass
class Part(Monitor):
    """Maps a fit's progress onto the stretch from `start` to `end` of the whole run.

    Only one part of a run `validates`, or its accuracy would start afresh with each. A run can
    resume only if it has a single part.
    """

    monitor: Monitor
    start: float
    end: float
    stage: str
    validates: bool = False
    resumes: bool = False

    def report(self, progress: Progress) -> None:
        fraction = self.start + progress.fraction * (self.end - self.start)
        shown = progress if self.validates else replace(progress, accuracy=None, confusion=None)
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
        self.watched = validation.sample(MOST_WATCHED_IMAGES if part.validates else 0)
        self.decide = decide
        self.pace = Pace()

    def step(
        self, fraction: float, loss: float | None = None, gradient_norm: float | None = None
    ) -> None:
        if self.pace.is_due(fraction):
            with self.pace.measuring(fraction):
                held_out = HeldOut(self.decide(self.watched.images), self.watched.labels)
                progress = Progress(fraction, loss=loss, gradient_norm=gradient_norm)
                self.part.report(with_answers(progress, held_out))
