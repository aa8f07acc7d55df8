"""What an experiment is to run: recipes, multiplied out over sweeps, sizes and seeds."""

import itertools
import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from apps.zoo.models import ZooModel
from ocrsite.ml.errors import InputError
from ocrsite.ml.setting_text import setting_text

MOST_RUNS = 200
"""In one experiment."""


@dataclass(frozen=True)
class RunPlan:
    recipe: str
    settings: Mapping[str, object] = field(default_factory=dict)
    seed: int = 0
    per_class: int | None = None
    start_from: ZooModel | None = None
    name: str = ""


@dataclass(frozen=True)
class Span:
    """Any number from `low` to `high`; whole numbers if both ends are."""

    low: float
    high: float

    def draw(self, generator: random.Random) -> float:
        """Evenly on a log scale if it covers a factor of ten, as rates and penalties do."""
        if 0 < 10 * self.low <= self.high:
            value = math.exp(generator.uniform(math.log(self.low), math.log(self.high)))
        else:
            value = generator.uniform(self.low, self.high)
        if isinstance(self.low, int) and isinstance(self.high, int):
            return round(value)
        return min(max(float(f"{value:.3g}"), self.low), self.high)


Sweep = Mapping[str, Sequence[object] | Span]


def plans_expand(
    plan: RunPlan,
    *,
    sweep: Sweep | None = None,
    samples: int | None = None,
    sizes: Sequence[int | None] = (),
    seeds: int = 1,
) -> list[RunPlan]:
    """`plan` at each point of the sweep's grid, or at `samples` random ones, each size and seed."""
    points = _sample(sweep, samples, plan.seed) if sweep and samples else _grid(sweep or {})
    sizes = sizes or [plan.per_class]
    check_run_count(len(points) * len(sizes) * seeds)
    return [
        replace(plan, settings={**plan.settings, **point}, per_class=size, seed=plan.seed + seed)
        for point, size, seed in itertools.product(points, sizes, range(seeds))
    ]


def check_run_count(count: int) -> None:
    if count > MOST_RUNS:
        raise InputError(f"That makes {count:,} runs, and an experiment holds at most {MOST_RUNS}.")


def describe(recipe: str, settings: Mapping[str, object], per_class: int | None) -> str:
    """The name that all seeds of one configuration have in common."""
    changes = [f"{name}={setting_text(value)}" for name, value in sorted(settings.items())]
    return " ".join([recipe, *changes, *([f"({per_class} a class)"] if per_class else [])])


def _grid(sweep: Sweep) -> list[dict[str, object]]:
    lists = [values for values in sweep.values() if not isinstance(values, Span)]
    if len(lists) < len(sweep):
        raise InputError("A range such as 0.001..0.1 needs a number of random samples.")
    check_run_count(math.prod(map(len, lists)))
    return [dict(zip(sweep, values, strict=True)) for values in itertools.product(*lists)]


def _sample(sweep: Sweep, samples: int, seed: int) -> list[dict[str, object]]:
    """Different points, so fewer than asked for if the sweep has no more."""
    check_run_count(samples)
    generator = random.Random(seed)
    points: list[dict[str, object]] = []
    for _ in range(20 * samples):
        point = {
            name: values.draw(generator) if isinstance(values, Span) else generator.choice(values)
            for name, values in sweep.items()
        }
        if point not in points and len(points) < samples:
            points.append(point)
    return points
