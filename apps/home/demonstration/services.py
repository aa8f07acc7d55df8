from contextlib import suppress

from django.core.exceptions import PermissionDenied

from apps.datasets.models import DatasetVersion
from apps.experiments.models import Run
from apps.experiments.plans import RunPlan
from apps.experiments.services import experiment_create
from apps.home.demonstration.models import AwaitedReport
from apps.jobs.models import Job
from apps.robustness.services import report_create
from apps.teams.models import Team, User
from ocrsite.ml.sample import SAMPLE_NAME

RECIPES = ("logistic", "mlp", "cnn", "neocognitron")


def demonstration_start(*, team: Team, user: User, **signal: object) -> None:
    """Queue the runs behind any work of the user's own."""
    experiment = experiment_create(
        team=team,
        user=user,
        version=DatasetVersion.objects.get(team=team, dataset__name=SAMPLE_NAME),
        plans=[RunPlan(recipe) for recipe in RECIPES],
        name="Demonstration: four ways to read digits",
        background=True,
    )
    AwaitedReport.objects.create(experiment=experiment)


def demonstration_continue(*, run: Run, **signal: object) -> None:
    """When its last run finishes, queue the report on those that were not cancelled."""
    # The lock makes two runs that finish at once take turns, so that the second sees the first.
    awaited = AwaitedReport.objects.select_for_update().filter(experiment=run.experiment_id).first()
    runs = Run.objects.filter(experiment=run.experiment_id, job__background=True)
    if not awaited or runs.filter(job__status__in=Job.ACTIVE).exists():
        return
    awaited.delete()
    models = [each.model for each in runs.order_by("job__created_at") if each.model]
    if models and run.created_by:
        # Someone who has left the team gets no report, but the run that has just ended must stand.
        with suppress(PermissionDenied):
            report_create(
                team=run.team,
                user=run.created_by,
                version=run.experiment.version,
                models=models,
                name="Demonstration: how the classifiers hold up",
                background=True,
            )
