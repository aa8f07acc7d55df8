"""What a report measures. With the test images, a plan fixes every distorted pixel."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from pydantic import BaseModel

from ocrsite.ml.severity import Axis, Span


@dataclass(frozen=True)
class Point:
    """One condition that all models face: distortions applied in turn, or a protocol's trial."""

    steps: tuple[tuple[str, float], ...] = ()
    trial: str = ""

    @property
    def key(self) -> str:
        """Its name in files and addresses."""
        if self.trial:
            return f"protocol_{self.trial}"
        return "_".join(f"{name}_{severity:g}" for name, severity in self.steps) or "clean"


CLEAN = Point()


class Sweep(BaseModel, frozen=True):
    """A distortion at rising severities, among which is the neutral one."""

    name: str
    title: str
    summary: str
    axis: Axis
    severities: tuple[float, ...]

    def point(self, severity: float) -> Point:
        return CLEAN if severity == self.axis.neutral else Point(((self.name, severity),))

    def describe(self, severity: float) -> str:
        return f"{self.title} {self.axis.format(severity)}"

    @property
    def phrase(self) -> str:
        """The title as it is written inside a sentence."""
        return self.title.lower().replace("gaussian", "Gaussian")

    @property
    def span(self) -> Span:
        return self.severities[0], self.severities[-1]

    @property
    def points(self) -> list[Point]:
        return [self.point(severity) for severity in self.severities]


class Grid(BaseModel, frozen=True):
    """Two distortions together, at every pair of their severities."""

    across: Sweep
    down: Sweep

    @property
    def rows(self) -> list[list[Point]]:
        return [
            [Point(column.steps + row.steps) for column in self.across.points]
            for row in self.down.points
        ]


class ProtocolTrial(BaseModel, frozen=True):
    name: str
    summary: str
    paper_accuracy: float | None

    @property
    def point(self) -> Point:
        return Point(trial=self.name)


class Plan(BaseModel, frozen=True):
    """`most_images` caps the sample that is distorted; clean images are always scored in full."""

    preset: str
    seed: int
    most_images: int | None
    sweeps: tuple[Sweep, ...]
    grid: Grid | None
    paper_clean_accuracy: float
    trials: tuple[ProtocolTrial, ...]

    @cached_property
    def points(self) -> dict[str, Point]:
        """Every distinct point by its key, in the order in which they are measured."""
        return {point.key: point for point in self._points()}

    def describe(self, point: Point) -> str:
        if point.trial:
            return f"Protocol: {point.trial}"
        sweeps = {sweep.name: sweep for sweep in self.sweeps}
        parts = (sweeps[name].describe(severity) for name, severity in point.steps)
        return ", ".join(parts).capitalize() or "Undistorted"

    def _points(self) -> Iterator[Point]:
        yield CLEAN
        for sweep in self.sweeps:
            yield from sweep.points
        yield from (trial.point for trial in self.trials)
        for row in self.grid.rows if self.grid else ():
            yield from row
