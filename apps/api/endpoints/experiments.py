from typing import TYPE_CHECKING, Annotated, Any
from uuid import UUID

from django.db.models import Count, Q, QuerySet
from ninja import Field
from ninja.pagination import RouterPaginated

from apps.api.access import Request, find, find_team
from apps.api.inputs import Input, Name, Search, as_on_page
from apps.api.outputs import Owned
from apps.datasets.models import DatasetVersion
from apps.experiments import services
from apps.experiments.forms import CloneForm, ExperimentForm
from apps.experiments.models import Experiment
from apps.experiments.plans import MOST_RUNS, RunPlan, Span, plans_expand
from apps.experiments.selectors import experiments_found
from apps.jobs.models import Job
from apps.teams.models import Role
from apps.zoo.models import ZooModel
from ocrsite.ml.errors import InputError

if TYPE_CHECKING:
    from ocrsite.ml.families import Recipe

router = RouterPaginated(tags=["Experiments"])


class Range(Input):
    """Sampled on a log scale if it covers a factor of ten."""

    low: float
    high: float


class RecipeIn(Input):
    name: str = Field(examples=["cnn"])
    settings: dict[str, Any] = Field({}, description="In place of the recipe's own.")
    sweep: dict[str, Annotated[list[Any], Field(min_length=1, max_length=MOST_RUNS)] | Range] = (
        Field({}, description="For each setting, values to try. A range needs `samples`.")
    )


class ExperimentIn(Input):
    version_id: UUID
    recipes: list[RecipeIn] = Field(min_length=1, max_length=MOST_RUNS)
    name: Name = ""
    seeds: Annotated[int, as_on_page(ExperimentForm, "seeds")] = Field(
        1, description="Runs of each configuration."
    )
    first_seed: Annotated[int, as_on_page(CloneForm, "seed")] = 0
    sizes: list[Annotated[int | None, as_on_page(CloneForm, "per_class")]] = Field(
        [], description="Training images a class, null for all. Several give a learning curve."
    )
    samples: Annotated[int | None, as_on_page(ExperimentForm, "samples")] = Field(
        None, description="Random points of each sweep, in place of its whole grid."
    )
    start_from_id: UUID | None = Field(None, description="A CNN in the zoo to fine-tune.")
    needs_gpu: bool = False


class ExperimentOut(Owned):
    name: str
    version_id: UUID
    notes: str
    tags: list[str] = Field(validation_alias="tag_list")
    runs: int = Field(validation_alias="run_count")
    active: int = Field(description="Runs that are queued or running.")
    done: int
    failed: int


@router.get("/teams/{team}/experiments", response=list[ExperimentOut], summary="List experiments")
def experiment_list(request: Request, team: str, q: Search = "") -> QuerySet[Experiment]:
    return _counted(experiments_found(find_team(request, team), q).select_related(None))


@router.post(
    "/teams/{team}/experiments", response={201: ExperimentOut}, summary="Start an experiment"
)
def experiment_create(request: Request, team: str, asked: ExperimentIn) -> Experiment:
    """Queues a run for each recipe, point of its sweep, size and seed; or none, if any is wrong."""
    experiment = services.experiment_create(
        team=find_team(request, team, at_least=Role.MEMBER),
        user=request.user,
        version=find(request, DatasetVersion, asked.version_id),
        plans=_plans(asked, find(request, ZooModel, pk) if (pk := asked.start_from_id) else None),
        name=asked.name,
        needs_gpu=asked.needs_gpu,
    )
    return experiment_detail(request, experiment.pk)


@router.get("/experiments/{id}", response=ExperimentOut, summary="Follow an experiment")
def experiment_detail(request: Request, id: UUID) -> Experiment:
    return find(request, _counted(Experiment.objects.all()), id)


@router.post("/experiments/{id}/cancel", response=ExperimentOut, summary="Cancel its active runs")
def experiment_cancel(request: Request, id: UUID) -> Experiment:
    services.experiment_cancel(experiment=find(request, Experiment, id), user=request.user)
    return experiment_detail(request, id)


def _counted(experiments: QuerySet[Experiment]) -> QuerySet[Experiment]:
    def runs(*statuses: Job.Status) -> Count:
        return Count("runs", filter=Q(runs__job__status__in=statuses))

    return experiments.annotate(
        run_count=Count("runs"),
        active=runs(*Job.ACTIVE),
        done=runs(Job.Status.DONE),
        failed=runs(Job.Status.FAILED),
    )


def _plans(asked: ExperimentIn, start_from: ZooModel | None) -> list[RunPlan]:
    from ocrsite.ml.families import find_recipe

    plans: list[RunPlan] = []
    for choice in asked.recipes:
        recipe = find_recipe(choice.name).with_settings(choice.settings)
        plans += plans_expand(
            RunPlan(choice.name, choice.settings, asked.first_seed, start_from=start_from),
            sweep={name: _swept(recipe, name, over) for name, over in choice.sweep.items()},
            samples=asked.samples,
            sizes=list(dict.fromkeys(asked.sizes)),
            seeds=asked.seeds,
        )
    return plans


def _swept(recipe: Recipe, name: str, over: list[Any] | Range) -> list[object] | Span:
    """In the setting's own type, which decides whether a range holds whole numbers only."""
    given = over if isinstance(over, list) else [over.low, over.high]
    values = [getattr(recipe.with_settings({name: each}).config, name) for each in given]
    if isinstance(over, list):
        return list(dict.fromkeys(values))
    low, high = values
    if type(low) not in (int, float) or low >= high:
        raise InputError(f"{recipe.name}.{name}: a range goes from a low number to a high one.")
    return Span(low, high)
