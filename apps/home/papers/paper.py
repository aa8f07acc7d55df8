"""A paper's tables, as plain data that says which run measures each row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from apps.common.templatetags.ui import duration, percent
from apps.experiments.models import Run
from apps.experiments.plans import RunPlan, describe


@dataclass(frozen=True)
class Data:
    """What a paper trained on, or the public set that stands in for it."""

    key: str
    title: str
    classes: int
    side_px: int
    least_images: int
    """A dataset with fewer, such as a sample, cannot be expected to give the paper's figures."""
    advice: str
    """How to get it."""


MNIST = Data(
    "mnist",
    "MNIST",
    classes=10,
    side_px=28,
    least_images=70_000,
    advice="Import MNIST's four IDX files, or Keras's mnist.npz.",
)


@dataclass(frozen=True)
class Measure:
    title: str
    of: Callable[[Run], float | None]
    format: Callable[[float | None], str]


ERROR = Measure("error", lambda run: run.error, percent)
ACCURACY = Measure("accuracy", lambda run: run.accuracy, percent)
SECONDS = Measure("time", lambda run: run.train_seconds, duration)


@dataclass(frozen=True)
class Row:
    """`paper` is None where the paper gives no number.

    With a `trial` of the distortion protocol, the row shows the run's accuracy in that trial.
    """

    label: str
    plan: RunPlan
    paper: float | None
    trial: str = ""
    paper_seconds: float | None = None

    def is_measured_by(self, run: Run | RunPlan) -> bool:
        return _identity(run) == _identity(self.plan)


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    data: Data
    measure: Measure
    rows: Sequence[Row]


@dataclass(frozen=True)
class Paper:
    slug: str
    title: str
    source: str
    summary: str
    button: str
    tables: Sequence[Table]

    @property
    def datasets(self) -> list[Data]:
        return list(dict.fromkeys(table.data for table in self.tables))

    def rows(self, key: str) -> list[Row]:
        """The rows that are measured on the data with this key."""
        return [row for table in self.tables if table.data.key == key for row in table.rows]

    def plans(self, key: str) -> list[RunPlan]:
        """The runs that those rows need. Rows with equal plans share one."""
        return list({_identity(row.plan): row.plan for row in self.rows(key)}.values())


def _identity(run: Run | RunPlan) -> tuple[str, int]:
    return describe(run.recipe, run.settings, run.per_class), run.seed
