from collections.abc import Mapping
from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.db import transaction

from apps.common.errors import ConflictError
from apps.datasets.models import DatasetVersion
from apps.experiments.models import Run
from apps.experiments.services import experiment_create, runs_prepare
from apps.home.papers.catalogue import PAPERS
from apps.home.papers.models import Reproduction, Trials
from apps.home.papers.paper import Data, Paper
from apps.home.papers.selectors import active_jobs
from apps.jobs.services import job_cancel
from apps.robustness.services import report_create
from apps.teams.models import Team, User
from ocrsite.ml.errors import InputError


def paper_reproduce(
    *, team: Team, user: User, paper: Paper, versions: Mapping[Data, DatasetVersion]
) -> None:
    """Queue the paper's runs on each given dataset, behind the team's other work, or none."""
    if not versions:
        raise InputError("Choose a dataset to run on.")
    # Checked first, so that the database is not locked while PyTorch loads.
    for data, version in versions.items():
        runs_prepare(version=version, plans=paper.plans(data.key))
    with transaction.atomic():
        Team.objects.select_for_update().get(pk=team.pk)
        if active_jobs(team, paper).exists():
            raise ConflictError("This is being reproduced already. Wait for it, or stop it.")
        for data, version in versions.items():
            experiment = experiment_create(
                team=team,
                user=user,
                version=version,
                plans=paper.plans(data.key),
                name=f"{paper.source}, reproduced on {version.dataset}",
                background=True,
            )
            Reproduction.objects.create(
                team=team, created_by=user, paper=paper.slug, data=data.key, experiment=experiment
            )


def trials_start(run: Run, **signal: object) -> None:
    """Queue the distortion protocol for a finished run, if its paper has a row that needs it."""
    reproduction = Reproduction.objects.filter(experiment=run.experiment_id).first()
    rows = PAPERS[reproduction.paper].rows(reproduction.data) if reproduction else []
    if not (run.model and run.created_by and any(r.trial and r.is_measured_by(run) for r in rows)):
        return
    # Whoever pressed the button may have left the team since, which is no reason to lose the run.
    with suppress(PermissionDenied):
        report = report_create(
            team=run.team,
            user=run.created_by,
            version=run.experiment.version,
            models=[run.model],
            preset="protocol",
            background=True,
        )
        Trials.objects.create(run=run, report=report)


@transaction.atomic
def paper_stop(*, team: Team, user: User, paper: Paper) -> None:
    for job in active_jobs(team, paper):
        job_cancel(job=job, user=user)
