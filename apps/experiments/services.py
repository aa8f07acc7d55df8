from collections.abc import Sequence

from django.db import transaction

from apps.datasets.models import DatasetVersion
from apps.experiments.models import Comment, Experiment, Run
from apps.experiments.plans import RunPlan, check_run_count, describe
from apps.jobs.models import Job, Queue
from apps.jobs.services import job_cancel, job_enqueue
from apps.teams.access import require_role
from apps.teams.models import Role, Team, User
from apps.zoo.store import model_open
from ocrsite.ml.errors import InputError


def experiment_create(
    *,
    team: Team,
    user: User,
    version: DatasetVersion,
    plans: Sequence[RunPlan],
    name: str = "",
    background: bool = False,
    needs_gpu: bool = False,
) -> Experiment:
    """Queue a run for each plan, or none if any of them cannot work."""
    require_role(user=user, team=team, at_least=Role.MEMBER)
    runs = runs_prepare(version=version, plans=plans)
    recipes = ", ".join(dict.fromkeys(plan.recipe for plan in plans))
    name = (name or f"{recipes} on {version.dataset}")[:200]
    with transaction.atomic():
        experiment = Experiment.objects.create(
            team=team, created_by=user, version=version, name=name
        )
        for run in runs:
            _enqueue(run, experiment, user, background=background, needs_gpu=needs_gpu)
    return experiment


def run_add(*, experiment: Experiment, user: User, plan: RunPlan, needs_gpu: bool = False) -> Run:
    require_role(user=user, team=experiment.team, at_least=Role.MEMBER)
    check_run_count(experiment.runs.count() + 1)
    [run] = runs_prepare(version=experiment.version, plans=[plan])
    with transaction.atomic():
        _enqueue(run, experiment, user, background=False, needs_gpu=needs_gpu)
    return run


def runs_prepare(*, version: DatasetVersion, plans: Sequence[RunPlan]) -> list[Run]:
    """Unsaved runs, or an `InputError` that says why one could not work on this version."""
    if not plans:
        raise InputError("Tick at least one recipe.")
    check_run_count(len(plans))
    if not version.test_images:
        raise InputError(f"{version} has no test images, so a run could not be scored.")
    names_seed = any(plan.seed for plan in plans)
    return [_prepare(version, plan, names_seed=names_seed) for plan in plans]


def experiment_cancel(*, experiment: Experiment, user: User) -> None:
    require_role(user=user, team=experiment.team, at_least=Role.MEMBER)
    active = Job.objects.filter(run__experiment=experiment, status__in=Job.ACTIVE)
    # The last first, so that the worker starts none of them meanwhile.
    for job in active.select_related("team").order_by("-created_at"):
        job_cancel(job=job, user=user)


def comment_add(*, experiment: Experiment, user: User, text: str) -> Comment:
    require_role(user=user, team=experiment.team, at_least=Role.MEMBER)
    return experiment.comments.create(team=experiment.team, created_by=user, text=text)


def _prepare(version: DatasetVersion, plan: RunPlan, *, names_seed: bool) -> Run:
    from ocrsite.ml.families import find_recipe
    from ocrsite.ml.training import settings_for

    size = version.training_size(plan.per_class)
    if size.classes < 2:
        raise InputError(f"Training needs images of at least two classes, and {version} has not.")
    recipe = find_recipe(plan.recipe).with_settings(plan.settings)
    try:
        config = settings_for(
            recipe, size, model_open(plan.start_from) if plan.start_from else None
        )
    except InputError as error:
        raise InputError(f"{plan.recipe}: {error}") from error
    settings = recipe.config.model_dump(mode="json", include=set(plan.settings))
    name = describe(plan.recipe, settings, plan.per_class)
    return Run(
        name=(plan.name or name + (f" seed {plan.seed}" if names_seed else ""))[:200],
        recipe=plan.recipe,
        settings=settings,
        config=config.model_dump(mode="json"),
        seed=plan.seed,
        per_class=plan.per_class,
        training_images=size.images,
        start_from=plan.start_from,
        start_from_name=plan.start_from.name if plan.start_from else "",
    )


def _enqueue(
    run: Run, experiment: Experiment, user: User, *, background: bool, needs_gpu: bool
) -> None:
    run.experiment, run.team, run.created_by = experiment, experiment.team, user
    run.job = job_enqueue(
        team=run.team,
        user=user,
        kind="run",
        queue=Queue.TRAIN,
        title=f"Train {run} on {experiment.version.dataset}",
        url=run.get_absolute_url(),
        background=background,
        needs_gpu=needs_gpu,
    )
    run.save()
