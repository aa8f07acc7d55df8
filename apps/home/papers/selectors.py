"""What a team has of a paper: datasets that could serve, and the results so far."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from apps.common.templatetags.ui import percent
from apps.datasets.models import DatasetVersion
from apps.experiments.models import Experiment
from apps.home.papers.models import Reproduction
from apps.home.papers.paper import Data, Paper, Row, Table
from apps.jobs.models import Job
from apps.robustness.selectors import report_open
from apps.teams.models import Team


@dataclass(frozen=True)
class Line:
    """A row of a table beside what measures it: a figure with its page, or the job that will."""

    row: Row
    paper: str
    ours: str = ""
    seconds: float | None = None
    url: str = ""
    job: Job | None = None


@dataclass(frozen=True)
class Comparison:
    table: Table
    experiment: Experiment | None
    lines: list[Line]

    @property
    def caveat(self) -> str:
        return difference(self.table.data, self.experiment.version) if self.experiment else ""

    @property
    def has_paper_times(self) -> bool:
        return any(row.paper_seconds for row in self.table.rows)


def comparisons(team: Team, paper: Paper) -> list[Comparison]:
    """Each table, filled in from the team's latest reproduction on its data."""
    latest = {data: _latest_experiment(team, paper, data) for data in paper.datasets}
    return [
        Comparison(
            table, latest[table.data], [_line(table, row, latest[table.data]) for row in table.rows]
        )
        for table in paper.tables
    ]


def active_jobs(team: Team, paper: Paper) -> QuerySet[Job]:
    trains = Q(run__experiment__reproduction__paper=paper.slug)
    tests = Q(report__trials__run__experiment__reproduction__paper=paper.slug)
    return Job.objects.filter(trains | tests, team=team, status__in=Job.ACTIVE)


def best_version(data: Data, versions: Iterable[DatasetVersion]) -> DatasetVersion | None:
    """The likeliest to be the paper's data, among those with its number of classes."""
    return max(
        (version for version in versions if len(version.classes) == data.classes),
        key=lambda version: (
            version.height == version.width == data.side_px,
            -abs(version.images - data.least_images),
            version.created_at,
        ),
        default=None,
    )


def difference(data: Data, version: DatasetVersion) -> str:
    """How this version plainly differs from the paper's data, if it does."""
    if len(version.classes) != data.classes:
        return f"{version} has {len(version.classes)} classes; the paper had {data.classes}."
    if not version.height == version.width == data.side_px:
        side = data.side_px
        return f"{version} is {version.width}×{version.height} pixels; the paper had {side}×{side}."
    if version.images < data.least_images:
        return (
            f"{version} has only {version.images:,} images, so expect more errors than the paper."
        )
    return ""


def _latest_experiment(team: Team, paper: Paper, data: Data) -> Experiment | None:
    reproduction = (
        Reproduction.objects.filter(team=team, paper=paper.slug, data=data.key)
        .select_related("experiment__version__dataset")
        .prefetch_related("experiment__runs__job", "experiment__runs__trials__report__job")
        .order_by("created_at")
        .last()
    )
    return reproduction.experiment if reproduction else None


def _line(table: Table, row: Row, experiment: Experiment | None) -> Line:
    paper = table.measure.format(row.paper)
    run = next(filter(row.is_measured_by, experiment.runs.all() if experiment else []), None)
    if run is None:
        return Line(row, paper)
    if not row.trial or run.job.status != Job.Status.DONE:
        ours = table.measure.format(table.measure.of(run))
        return Line(row, paper, ours, run.train_seconds, run.get_absolute_url(), run.job)
    if not hasattr(run, "trials"):
        return Line(row, paper)
    report, ours = run.trials.report, ""
    if report.file:
        with report_open(report) as file:
            ours = percent(file.results.protocol(0)[row.trial])
    return Line(row, paper, ours, None, report.get_absolute_url(), report.job)
