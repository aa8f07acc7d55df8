"""How a model sees images: what lies behind one answer, and where it puts a whole dataset."""

from uuid import UUID

import numpy as np
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from apps.common.forms import cleaned
from apps.datasets.explore.frame import find_version
from apps.datasets.explore.plot import render_plot
from apps.datasets.models import DatasetVersion
from apps.datasets.versions import version_open
from apps.teams.access import Request, find
from apps.zoo.forms import ImageChoiceForm, ModelChoiceForm, PhotoForm
from apps.zoo.models import ZooModel
from apps.zoo.selectors import images_to_try, version_for
from apps.zoo.store import model_open
from ocrsite.ml.arrays import Pixels
from ocrsite.ml.errors import InputError
from ocrsite.ml.form import conform
from ocrsite.ml.images.decoding import require_file_bytes
from ocrsite.ml.images.photos import Photo

IMAGES_A_PAGE = 42
MOST_OFFERED_IMAGES = 100 * IMAGES_A_PAGE
TOP_CLASSES = 5
MOST_OFFERED_MODELS = 200


def model_explain(request: Request, pk: UUID) -> HttpResponse:
    """The answer for an uploaded photo, or for an image of a dataset, and what lies behind it."""
    model = find(request, ZooModel, pk)
    trained = model_open(model)
    query = cleaned(ImageChoiceForm(request.GET))
    version = _version_to_offer(model, query["version"])
    context: dict[str, object] = {"model": model, "version": version}
    image = _photo_as_seen(request, model) if request.method == "POST" else None
    if version:
        data = version_open(version)
        sample = images_to_try(data, MOST_OFFERED_IMAGES)
        page = Paginator(sample.tolist(), IMAGES_A_PAGE).get_page(request.GET.get("page"))
        offered = sorted(page, key=lambda index: data.labels[index])
        context["page"] = page
        context["offered"] = [(i, data.images[i], data.classes[data.labels[i]]) for i in offered]
        if image is None:
            index = offered[0] if query["image"] is None else query["image"]
            if index >= len(data):
                raise InputError(f"{version} has only {len(data):,} images.")
            (image,) = conform(data.images[[index]], trained.form)
            context |= {"index": index, "label": data.classes[data.labels[index]]}
    if image is not None:
        (probabilities,) = trained.probabilities(image[None])
        top = np.argsort(-probabilities)[:TOP_CLASSES]
        context["image"] = image
        context["answers"] = [(trained.classes[i], float(probabilities[i])) for i in top]
        context["exhibits"] = trained.explain(image)
    return render(request, "zoo/model_explain.html", context)


def version_embedding(request: Request, pk: UUID) -> HttpResponse:
    from ocrsite.ml.projection import principal_space

    version = find_version(request, pk)
    models = ZooModel.objects.filter(team=version.team).only("name", "file")
    trained_on_it_first = Case(When(version__dataset=version.dataset, then=0), default=1)
    offered = list(models.order_by(trained_on_it_first, "-created_at")[:MOST_OFFERED_MODELS])
    if not offered:
        messages.info(request, "The zoo has no model yet. Train one to see its embedding.")
        return redirect("datasets:version_plot", pk)
    chosen = cleaned(ModelChoiceForm(request.GET))["model"]
    model = get_object_or_404(models, pk=chosen) if chosen else offered[0]
    return render_plot(
        request,
        version,
        lambda images: principal_space(model_open(model).embeddings(images)),
        {"space": "model", "model": model, "models": dict.fromkeys([*offered, model])},
    )


def _version_to_offer(model: ZooModel, asked: UUID | None) -> DatasetVersion | None:
    if asked:
        return get_object_or_404(DatasetVersion, team=model.team, pk=asked)
    return version_for(model)


def _photo_as_seen(request: Request, model: ZooModel) -> Pixels:
    file = cleaned(PhotoForm(files=request.FILES))["photo"]
    require_file_bytes(file.size)
    characters = Photo.open(file.read()).read(model_open(model), single=True).characters
    if not characters:
        raise InputError("No character was found in this photo.")
    return characters[0].seen
