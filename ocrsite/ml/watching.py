"""Measuring a fit for its curves, at a cost that stays small beside the fit's own."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ocrsite.ml.evaluation import confusion_matrix
from ocrsite.ml.progress import Progress
from ocrsite.ml.training_data import HeldOut

SHORTEST_GAP_S = 0.2
SHARE_OF_TIME = 0.03
FEWEST_POINTS = 12
"""However quick a fit is, its curves get about this many."""
MOST_WATCHED_IMAGES = 1000


class Pace:
    """Says when the next point is due, by what the last one cost."""

    def __init__(self) -> None:
        self.due_at = 0.0
        self.due_fraction = 0.0

    def is_due(self, fraction: float) -> bool:
        return fraction >= self.due_fraction or time.monotonic() >= self.due_at

    @contextmanager
    def measuring(self, fraction: float) -> Iterator[None]:
        started = time.monotonic()
        yield
        self.due_at = started + max(SHORTEST_GAP_S, (time.monotonic() - started) / SHARE_OF_TIME)
        self.due_fraction = min(1, (int(fraction * FEWEST_POINTS) + 1) / FEWEST_POINTS)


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
