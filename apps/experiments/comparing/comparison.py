"""The runs on a page: ranked, grouped by seed, and those that are chosen opened."""

import json
import statistics
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from apps.experiments.answers import answers_open
from apps.experiments.comparing.options import Options
from apps.experiments.models import Run
from apps.experiments.plans import describe
from apps.jobs.models import Job
from ocrsite.figures.base import colour
from ocrsite.ml.arrays import Integers
from ocrsite.ml.comparison import Answers

CHOSEN_BY_DEFAULT = 6
NEXT_FEW = 3
SORTS = {
    "name": "Run",
    "validation_error": "Validation error",
    "error": "Test error",
    "train_seconds": "Training",
    "size_bytes": "Size",
    "images_per_s": "Images a second",
}


@dataclass(frozen=True, eq=False)
class Entry:
    """A run with its place on the page, which gives it its colour."""

    run: Run
    index: int

    @property
    def colour(self) -> str:
        return colour(self.index)

    @property
    def configuration(self) -> Hashable:
        """Equal for runs that differ in their seeds alone."""
        run = self.run
        config = json.dumps(run.config, sort_keys=True)
        return run.recipe, config, run.per_class, run.start_from_name, run.experiment.version_id


@dataclass(frozen=True, eq=False)
class Opened(Entry):
    answers: Answers

    @cached_property
    def confusion(self) -> Integers:
        return self.answers.confusion


@dataclass(frozen=True)
class Spread:
    mean: float
    deviation: float | None

    @classmethod
    def of(cls, values: Iterable[float | None]) -> Spread | None:
        if not (known := [value for value in values if value is not None]):
            return None
        return cls(statistics.fmean(known), statistics.stdev(known) if len(known) > 1 else None)


@dataclass(frozen=True, eq=False)
class Seeds:
    """The finished runs of one configuration."""

    entries: list[Entry]

    @property
    def first(self) -> Entry:
        return self.entries[0]

    @property
    def name(self) -> str:
        run = self.first.run
        return describe(run.recipe, run.settings, run.per_class)

    @cached_property
    def spreads(self) -> dict[str, Spread | None]:
        measures = ("validation_error", "error", "train_seconds")
        return {m: Spread.of(getattr(run, m) for run in self.by_seed.values()) for m in measures}

    @property
    def by_seed(self) -> dict[int, Run]:
        """A run that repeats another's seed is no further evidence."""
        return {entry.run.seed: entry.run for entry in self.entries}

    @property
    def rank(self) -> tuple[float, float]:
        """By validation error; ties go to the earlier run, never to the test split."""
        spread = self.spreads["validation_error"]
        return spread.mean if spread else 1, self.first.index


@dataclass(frozen=True, eq=False)
class Ranking:
    """Runs that were scored on the same images with the same labels: only these are ranked."""

    entries: list[Entry]

    @cached_property
    def seeds(self) -> list[Seeds]:
        in_order = sorted(self.entries, key=lambda entry: entry.index)
        groups = grouped(in_order, lambda entry: entry.configuration)
        return sorted(map(Seeds, groups), key=lambda seeds: seeds.rank)

    @property
    def has_seeds(self) -> bool:
        return len(self.seeds) < len(self.entries)


class Comparison:
    def __init__(self, runs: Iterable[Run], options: Options) -> None:
        self.options = options
        runs = list(runs)
        # First seeds come first, so that the runs which are charted by default differ in colour.
        places = {run: place for place, run in enumerate(sorted(runs, key=lambda run: run.seed))}
        self.entries = [Entry(run, places[run]) for run in runs]
        self.unfinished = [entry for entry in self.entries if not entry.run.test_key]
        finished = _sorted([entry for entry in self.entries if entry.run.test_key], options.sort)
        by_test = grouped(finished, lambda entry: entry.run.test_key)
        by_test.sort(key=lambda entries: (-len(entries), min(entry.index for entry in entries)))
        self.rankings = list(map(Ranking, by_test))

    @cached_property
    def chosen(self) -> list[Entry]:
        """The finished runs that the address names or, failing that, one seed each of the best."""
        named = [e for e in self.entries if e.run.test_key and e.run.pk in self.options.runs]
        if named or not self.rankings:
            return named
        best = [seeds.first for seeds in self.rankings[0].seeds[:CHOSEN_BY_DEFAULT]]
        return sorted(best, key=lambda entry: entry.index)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        versions = dict.fromkeys(entry.run.experiment.version for entry in self.chosen)
        return tuple(dict.fromkeys(name for version in versions for name in version.classes))

    @cached_property
    def opened(self) -> list[Opened]:
        return [
            Opened(e.run, e.index, answers_open(e.run).among(self.classes)) for e in self.chosen
        ]

    @cached_property
    def paired(self) -> list[Opened]:
        """The most chosen runs that share a test set, and so can be compared image by image."""
        return max(grouped(self.opened, lambda each: each.run.test_key), key=len, default=[])

    @property
    def active(self) -> list[Entry]:
        return [entry for entry in self.unfinished if entry.run.job.is_active]

    @cached_property
    def far_back(self) -> set[Entry]:
        """The queued runs after the next few."""
        return set([e for e in self.unfinished if e.run.job.status == Job.Status.QUEUED][NEXT_FEW:])

    @property
    def models(self) -> list[UUID]:
        return [entry.run.model_id for entry in self.chosen if entry.run.model_id]

    @cached_property
    def chosen_keys(self) -> set[UUID]:
        return {entry.run.pk for entry in self.chosen}

    def find(self, pk: UUID | None) -> Opened | None:
        return next((each for each in self.opened if each.run.pk == pk), None)


def grouped[T](items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _sorted(entries: Sequence[Entry], sort: str) -> list[Entry]:
    name = sort.removeprefix("-")
    name = name if name in SORTS else "validation_error"
    known = [entry for entry in entries if getattr(entry.run, name) is not None]
    known.sort(key=lambda entry: getattr(entry.run, name), reverse=sort.startswith("-"))
    return known + [entry for entry in entries if getattr(entry.run, name) is None]
