"""A fit's progress as job events, and its state as the job's checkpoint."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import safetensors.torch

from apps.jobs.attempts import Attempt
from ocrsite.figures.pictures import picture_uris
from ocrsite.ml.arrays import Integers
from ocrsite.ml.progress import Monitor, Progress
from ocrsite.ml.tensors import Tensors

MEASURES = ("loss", "accuracy", "gradient_norm")
MOST_LIVE_PICTURES = 96
MOST_LIVE_CELLS = 5000
CHECKPOINT_INTERVAL_S = 5


class RunMonitor(Monitor):
    """Points thin out as a run goes on, so that hours of it still replay in a moment."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self._started = time.monotonic()
        self._next_point = 0.0
        self._next_checkpoint = self._started + CHECKPOINT_INTERVAL_S

    def report(self, progress: Progress) -> None:
        now = time.monotonic()
        is_turning_point = progress.fraction >= 1 or progress.stage != self.attempt.job.stage
        data = _event_data(progress) if is_turning_point or now >= self._next_point else {}
        if data:
            self._next_point = now + (now - self._started) / 60
        self.attempt.report(progress.fraction, progress.stage, **data)

    def checkpoint(self, state: Callable[[], Tensors]) -> None:
        if (started := time.monotonic()) >= self._next_checkpoint:
            self.attempt.save_checkpoint(safetensors.torch.save(state()))
            # However large the state, keeping it takes a fiftieth of the time at most.
            self._next_checkpoint = started + max(
                CHECKPOINT_INTERVAL_S, 50 * (time.monotonic() - started)
            )

    def resume(self) -> Tensors | None:
        content = self.attempt.load_checkpoint()
        return safetensors.torch.load(content) if content else None

    def curves(self) -> list[dict[str, float]]:
        """The points of all attempts; a resumed one replaces those after its checkpoint."""
        points: list[dict[str, float]] = []
        events = self.attempt.job.events.filter(body__data__has_key="point").order_by("number")
        for point in events.values_list("body__data__point", flat=True):
            while points and points[-1]["fraction"] > point["fraction"]:
                points.pop()
            points.append(point)
        return points


def _event_data(progress: Progress) -> dict[str, Any]:
    values = {name: getattr(progress, name) for name in MEASURES}
    point = {
        name: float(f"{v:.5g}") for name, v in values.items() if v is not None and math.isfinite(v)
    }
    data: dict[str, Any] = (
        {"point": {"fraction": round(progress.fraction, 5), **point}} if point else {}
    )
    if progress.confusion is not None:
        data["confusion"] = _fullest_cells(progress.confusion)
    if progress.pictures:
        uris = picture_uris(progress.pictures)[:MOST_LIVE_PICTURES]
        data["pictures"] = {"title": progress.pictures.title, "uris": uris}
    return data


def _fullest_cells(confusion: Integers) -> list[list[int]]:
    """As [true class, answer, count], since with many classes nearly all cells are empty."""
    cells = np.column_stack([*confusion.nonzero(), confusion[confusion > 0]])
    return cells[np.argsort(-cells[:, 2], kind="stable")[:MOST_LIVE_CELLS]].tolist()
