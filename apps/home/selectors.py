"""What a team's home page shows. Its queries are the same few however much the team has."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import OuterRef, Subquery
from django.utils import timezone
from django.utils.timesince import timesince

from apps.datasets.models import DatasetVersion, TeamDataset
from apps.experiments.models import Comment, Experiment
from apps.jobs.models import Job
from apps.robustness.models import Report
from apps.teams.models import Team, TeamOwned, User
from apps.zoo.models import ZooModel

MOST_JOBS = 6
MOST_DATASETS = 12
MOST_HAPPENINGS = 12


@dataclass(frozen=True)
class Work:
    jobs: list[Job]
    more: int


@dataclass(frozen=True)
class Happening:
    """Reads as "`who` `did` `thing`"."""

    when: datetime
    who: User | None
    did: str
    thing: TeamOwned
    detail: str = ""

    @property
    def ago(self) -> str:
        is_fresh = timezone.now() - self.when < timedelta(minutes=1)
        return "just now" if is_fresh else f"{timesince(self.when, depth=1)} ago"


def work_under_way(team: Team) -> Work:
    """The running jobs, and then the next that wait."""
    active = Job.objects.filter(team=team, status__in=Job.ACTIVE)
    in_turn = active.order_by("-status", "background", "created_at")
    jobs = list(in_turn.select_related("created_by")[:MOST_JOBS])
    return Work(jobs, more=max(active.count() - len(jobs), 0))


def best_models(team: Team) -> list[tuple[TeamDataset, ZooModel | None]]:
    """The newest datasets, each with its model of least test error.

    Versions may differ in their test images, so only the last one that has models counts. So may
    models, of which one that had to leave some out counts only if there is no other.
    """
    scored = ZooModel.objects.filter(version__dataset=OuterRef("pk"), accuracy__isnull=False)
    ranked = scored.order_by("-version__number", "run__left_out", "-accuracy", "created_at")
    best = ranked.values("pk")[:1]
    newest = TeamDataset.objects.filter(team=team).order_by("-created_at")[:MOST_DATASETS]
    versions = DatasetVersion.objects.filter(dataset=OuterRef("pk")).order_by("-number")
    last_version = Subquery(versions.values("pk")[:1])
    datasets = list(newest.annotate(best=Subquery(best), newest_version=last_version))
    models = ZooModel.objects.select_related("version", "run").defer("run__curves")
    found = models.in_bulk([dataset.best for dataset in datasets])
    return [(dataset, found.get(dataset.best)) for dataset in datasets]


def recent_activity(team: Team) -> list[Happening]:
    def latest(rows: Any, *related: str, by: str = "created_at") -> Any:
        ours = rows.filter(team=team).select_related("created_by", *related)
        return ours.order_by(f"-{by}")[:MOST_HAPPENINGS]

    def made(row: TeamOwned, did: str, thing: TeamOwned | None = None, text: str = "") -> Happening:
        return Happening(row.created_at, row.created_by, did, thing or row, text)

    uploaded = ZooModel.objects.filter(accuracy=None, built_in=False)
    failed = Job.objects.filter(status=Job.Status.FAILED, finished_at__isnull=False)
    happenings = [
        *(
            made(row, "added the dataset", row.dataset)
            if row.number == 1
            else made(row, "saved", text=row.summary)
            for row in latest(DatasetVersion.objects, "dataset")
        ),
        *(made(row, "started the experiment") for row in latest(Experiment.objects)),
        *(made(row, "asked for the report") for row in latest(Report.objects)),
        *(made(row, "uploaded the model") for row in latest(uploaded)),
        *(
            made(row, "commented on", row.experiment, row.text)
            for row in latest(Comment.objects, "experiment")
        ),
        *(
            Happening(job.finished_at, None, "failed:", job, job.error)
            for job in latest(failed, by="finished_at")
        ),
    ]
    return sorted(happenings, key=lambda each: each.when, reverse=True)[:MOST_HAPPENINGS]
