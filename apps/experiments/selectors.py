from django.db.models import Count, F, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from apps.common.search import has_every_word
from apps.experiments.models import Comment, Experiment, Run
from apps.jobs.models import Job
from apps.teams.models import Team
from apps.zoo.models import ZooModel
from ocrsite.ml.errors import InputError


def experiments_found(team: Team, search: str = "") -> QuerySet[Experiment]:
    fields = ("name", "notes", "tags", "version__dataset__name")
    found = Experiment.objects.filter(has_every_word(search, fields), team=team)
    return found.select_related("version__dataset", "created_by").order_by("-created_at")


def runs_found(team: Team, search: str = "") -> QuerySet[Run]:
    fields = (
        "name",
        "notes",
        "recipe",
        "experiment__name",
        "experiment__tags",
        "experiment__version__dataset__name",
    )
    return runs_listed(Run.objects.filter(has_every_word(search, fields), team=team)).order_by(
        "-created_at"
    )


def runs_of(experiment: Experiment) -> QuerySet[Run]:
    return runs_listed(experiment.runs.all()).order_by("created_at")


def comments_on(experiment: Experiment) -> QuerySet[Comment]:
    return experiment.comments.select_related("created_by").order_by("created_at")


def runs_listed(runs: QuerySet[Run]) -> QuerySet[Run]:
    """With all that a table shows of them, and without what it does not."""
    # Prefetched, so that the runs of one experiment share one copy of it and of its classes.
    related = runs.select_related("job").prefetch_related("experiment__version__dataset")
    return related.defer("curves")


def experiment_summaries(experiments: list[Experiment]) -> list[dict[str, object]]:
    """Each one's run counts, and the run that validates best."""
    runs = Run.objects.filter(experiment__in=experiments)
    counts = runs.values("experiment").annotate(
        runs=Count("pk"),
        active=Count("pk", filter=Q(job__status__in=Job.ACTIVE)),
        failed=Count("pk", filter=Q(job__status=Job.Status.FAILED)),
    )
    counted = {row["experiment"]: row for row in counts}
    place = Window(
        RowNumber(),
        partition_by="experiment",
        order_by=F("validation_accuracy").desc(nulls_last=True),
    )
    leaders = runs.filter(accuracy__isnull=False).annotate(place=place).filter(place=1)
    best = {run.experiment_id: run for run in leaders.only("experiment", "name", "accuracy")}
    return [
        {**counted.get(each.pk, {}), "experiment": each, "best": best.get(each.pk)}
        for each in experiments
    ]


def start_of(run: Run) -> ZooModel | None:
    """The model that the run fine-tunes, if any; an `InputError` if that has been deleted."""
    if run.start_from_name and not run.start_from:
        raise InputError(f"The model to start from, {run.start_from_name}, has been deleted.")
    return run.start_from
