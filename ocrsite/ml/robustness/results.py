"""A report's numbers: all that its sentences, tables and charts are made from."""

from collections.abc import Sequence

from pydantic import BaseModel

from ocrsite.ml.errors import InputError
from ocrsite.ml.form import Form
from ocrsite.ml.robustness.plan import CLEAN, Plan, Point, Sweep
from ocrsite.ml.statistics import SIGNIFICANCE, wilson_interval

MOST_MODELS = 12


def check_model_count(count: int) -> None:
    if not 1 <= count <= MOST_MODELS:
        raise InputError(f"A report takes 1 to {MOST_MODELS} models, not {count}.")


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with each one that repeats numbered by its place."""
    return [f"{n} #{i}" if names.count(n) > 1 else n for i, n in enumerate(names, start=1)]


class Entrant(BaseModel, frozen=True):
    """A model in a report, with what a reader must know to judge it fairly."""

    name: str
    family: str
    recipe: str
    form: Form
    training_images: int
    trained_with: list[str]
    built_in: list[str]


class Tally(BaseModel, frozen=True):
    """At one point: the images of each class, and how many of them each model got right."""

    shown: list[int]
    right: list[list[int]]

    @property
    def images(self) -> int:
        return sum(self.shown)

    def accuracy(self, model: int) -> float:
        return sum(self.right[model]) / self.images

    def interval(self, model: int) -> tuple[float, float]:
        return wilson_interval(sum(self.right[model]), self.images)


class Contest(BaseModel, frozen=True):
    """The models' accuracies at a point, or their means over a sweep's distorted points.

    `p_values` test each against the leader on the same images, corrected for all pairs.
    """

    accuracies: list[float]
    leader: int
    p_values: list[float]

    @property
    def front(self) -> list[int]:
        """The leader and those within noise of it, best first."""
        close = (model for model, p in enumerate(self.p_values) if p >= SIGNIFICANCE)
        return sorted(close, key=lambda model: -self.accuracies[model])


class Results(BaseModel):
    """Filled in point by point. Models go by their place in `entrants`, classes in `classes`.

    `tallies` are keyed by point, and `contests` by sweep name or by point.
    """

    plan: Plan
    entrants: list[Entrant]
    classes: list[str]
    height: int
    width: int
    test_images: int
    sampled_images: int
    seen_in_training: int
    of_unknown_class: int
    tallies: dict[str, Tally] = {}
    contests: dict[str, Contest] = {}
    seconds: float = 0
    model_seconds: float = 0

    @property
    def models(self) -> range:
        return range(len(self.entrants))

    @property
    def fraction(self) -> float:
        return len(self.tallies) / len(self.plan.points)

    def at(self, point: Point) -> Tally:
        return self.tallies[point.key]

    def curve(self, sweep: Sweep, model: int) -> dict[float, float]:
        """Accuracy by severity."""
        return {s: self.at(sweep.point(s)).accuracy(model) for s in sweep.severities}

    def protocol(self, model: int) -> dict[str, float]:
        """The clean accuracy, and that in each of the protocol's trials."""
        points = {"clean": CLEAN} | {trial.name: trial.point for trial in self.plan.trials}
        return {name: self.at(point).accuracy(model) for name, point in points.items()}
