from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from ninja import Field, Schema
from ninja.pagination import RouterPaginated

from apps.api.access import Request, find, find_team
from apps.api.inputs import Search
from apps.api.outputs import JobOut, Owned
from apps.common.errors import ConflictError
from apps.experiments.answers import answers_open
from apps.experiments.models import Experiment, Run
from apps.experiments.selectors import runs_found, runs_of
from ocrsite.ml.comparison import class_scores

router = RouterPaginated(tags=["Runs"])


class RunOut(Owned):
    """The figures are null until its job is done."""

    name: str
    experiment_id: UUID
    job: JobOut
    recipe: str
    settings: dict[str, Any] = Field(description="Those given in place of the recipe's.")
    config: dict[str, Any] = Field(description="Every setting, with those derived from the data.")
    seed: int
    per_class: int | None
    training_images: int
    model_id: UUID | None
    validation_accuracy: float | None = Field(description="Choose between runs by this.")
    accuracy: float | None = Field(description="On the test images.")
    accuracy_interval: tuple[float, float] | None = Field(description="95%, Wilson's.")
    tested: int
    left_out: int = Field(description="Test images that were no fair test.")
    test_key: str = Field(description="Accuracies can be compared only where this is the same.")
    train_seconds: float | None
    images_per_s: float | None
    size_bytes: int | None

    @staticmethod
    def resolve_accuracy_interval(run: Run) -> tuple[float, float] | None:
        return run.accuracy_interval if run.tested else None


class ClassScoresOut(Schema):
    """One class against the rest. A ratio with nothing below the line is null."""

    images: int
    true_positives: int
    false_negatives: int
    false_positives: int
    true_negatives: int
    sensitivity: float | None
    specificity: float | None
    precision: float | None
    f1: float | None


class MetricsOut(Schema):
    classes: list[str]
    per_class: list[ClassScoresOut] = Field(description="In the order of `classes`.")
    confusion: list[tuple[int, int, int]] = Field(
        description="True class, answer and count of each cell that is not empty."
    )
    curves: list[dict[str, float]] = Field(description="The points streamed during training.")


@router.get("/teams/{team}/runs", response=list[RunOut], summary="List runs")
def run_list(request: Request, team: str, q: Search = "") -> QuerySet[Run]:
    return runs_found(find_team(request, team), q).prefetch_related(None)


@router.get("/experiments/{id}/runs", response=list[RunOut], summary="List an experiment's runs")
def experiment_runs(request: Request, id: UUID) -> QuerySet[Run]:
    return runs_of(find(request, Experiment, id)).prefetch_related(None)


@router.get("/runs/{id}", response=RunOut, summary="Fetch a run")
def run_detail(request: Request, id: UUID) -> Run:
    return find(request, Run.objects.select_related("job"), id)


@router.get("/runs/{id}/metrics", response=MetricsOut, summary="Fetch its metrics by class")
def run_metrics(request: Request, id: UUID) -> dict[str, Any]:
    run = find(request, Run.objects.select_related("job", "experiment__version"), id)
    if not run.answers:
        raise ConflictError(f"This run has no metrics: its job's status is “{run.job.status}”.")
    answers = answers_open(run)
    confusion = answers.confusion
    return {
        "classes": answers.classes,
        "per_class": class_scores(confusion),
        "confusion": np.column_stack([*confusion.nonzero(), confusion[confusion > 0]]).tolist(),
        "curves": run.curves,
    }
