"""How training tells the outside world where it is, and survives being interrupted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ocrsite.ml.arrays import Integers
from ocrsite.ml.exhibits import Pictures

if TYPE_CHECKING:
    from ocrsite.ml.tensors import Tensors


@dataclass(frozen=True, eq=False)
class Progress:
    """One point of a run's curves. A family fills in what it has.

    `fraction` rises from 0 to 1 over the whole fit. `accuracy` and `confusion` (true class by
    answer) are measured on validation images.
    """

    fraction: float
    stage: str = ""
    loss: float | None = None
    accuracy: float | None = None
    gradient_norm: float | None = None
    confusion: Integers | None = None
    pictures: Pictures | None = None


class Monitor:
    """Watches a fit. This base class ignores everything; an exception from a method cancels."""

    def report(self, progress: Progress) -> None:
        """Called at once when a fit starts, then up to a few times a second."""

    def checkpoint(self, state: Callable[[], Tensors]) -> None:
        """Called wherever a fit could resume; the monitor calls `state` if it wants to keep it."""

    def resume(self) -> Tensors | None:
        """The last state kept from an interrupted attempt at this same fit."""
        return None


@dataclass(frozen=True)
class FractionMonitor(Monitor):
    """Passes on only how far the fit is, as a progress bar needs."""

    move: Callable[[float], None]

    def report(self, progress: Progress) -> None:
        self.move(progress.fraction)
