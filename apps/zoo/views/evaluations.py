"""A model's results on any dataset that shares class names with it."""

from typing import Any
from uuid import UUID

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django.views.decorators.vary import vary_on_headers

from apps.common.forms import cleaned
from apps.datasets.explore.selection import gallery_url
from apps.datasets.models import DatasetVersion
from apps.datasets.versions import version_open
from apps.teams.access import Request, find
from apps.teams.models import Role
from apps.zoo import services
from apps.zoo.forms import CellForm, EvaluationForm
from apps.zoo.models import ModelEvaluation, ZooModel
from apps.zoo.scores import scores_open
from ocrsite.figures.confusion import confusion_figure
from ocrsite.ml.errors import InputError
from ocrsite.ml.evaluation import Scores
from ocrsite.ml.statistics import wilson_interval

IMAGES_A_PAGE = 60
MOST_DRAWN_CLASSES = 500


@require_POST
def evaluation_start(request: Request, pk: UUID) -> HttpResponse:
    model = find(request, ZooModel, pk, at_least=Role.MEMBER)
    form = cleaned(EvaluationForm(request.POST))
    version = get_object_or_404(DatasetVersion, team=model.team, pk=form["version"])
    return redirect(
        services.evaluation_start(
            model=model, version=version, user=request.user, every_image=form["every_image"]
        )
    )


@vary_on_headers("HX-Request")
def evaluation_detail(request: Request, pk: UUID) -> HttpResponse:
    evaluations = ModelEvaluation.objects.select_related("job", "model", "version__dataset")
    evaluation = find(request, evaluations, pk)
    context: dict[str, Any] = {"evaluation": evaluation}
    if not evaluation.scores:
        return render(request, "zoo/evaluation_detail.html", context)
    scores = scores_open(evaluation.scores.name)
    context |= _cell(request, evaluation.version, scores)
    if request.htmx:
        response = render(request, "zoo/evaluation_detail.html#cell", context)
        response["HX-Replace-Url"] = request.get_full_path()
        return response
    context["interval"] = wilson_interval(evaluation.images - evaluation.right, evaluation.images)
    if len(scores.classes) <= MOST_DRAWN_CLASSES:
        context["confusion"] = confusion_figure(scores.confusion, scores.classes)
    return render(request, "zoo/evaluation_detail.html", context)


def _cell(request: Request, version: DatasetVersion, scores: Scores) -> dict[str, Any]:
    """The images of the chosen cell, or else all the mistakes, the most confident first."""
    cell = cleaned(CellForm(request.GET))
    answers, names = scores.answers, None
    if cell["x"] is None or cell["y"] is None:
        rows = np.flatnonzero(answers != scores.labels)
    elif max(cell.values()) < len(scores.classes):
        rows = np.flatnonzero((scores.labels == cell["y"]) & (answers == cell["x"]))
        names = (scores.classes[cell["y"]], scores.classes[cell["x"]])
    else:
        raise InputError("The matrix has no such cell.")
    rows = rows[np.argsort(-scores.probabilities[rows, answers[rows]], kind="stable")]
    page = Paginator(rows, IMAGES_A_PAGE).get_page(request.GET.get("page"))
    pixels = version_open(version).images
    return {
        "names": names,
        "page": page,
        "gallery": gallery_url(version, scores.indices[rows], names[1] if names else ""),
        "images": [
            {
                "index": scores.indices[row],
                "pixels": pixels[scores.indices[row]],
                "label": scores.classes[scores.labels[row]],
                "answer": scores.classes[answers[row]],
            }
            for row in page.object_list
        ],
    }
