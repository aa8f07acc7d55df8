from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from apps.common.forms import cleaned
from apps.datasets.models import DatasetVersion
from apps.datasets.versions import version_open
from apps.teams.access import Request, find
from apps.zoo.explorer.forms import SlidersForm, SourceForm
from apps.zoo.models import ZooModel
from apps.zoo.selectors import images_to_try, version_for
from apps.zoo.store import model_open
from ocrsite.ml.arrays import Pixels
from ocrsite.ml.errors import InputError
from ocrsite.ml.form import conform

OFFERED_IMAGES = 30


def explorer(request: Request, pk: UUID) -> HttpResponse:
    from apps.zoo.explorer import looks

    model = _find_neocognitron(request, pk)
    trained, version = model_open(model), version_for(model)
    source = cleaned(SourceForm(request.GET))
    asked = [index for index in (source["image"], source["overlay"]) if index is not None]
    context = {
        "model": model,
        "form": trained.form,
        "config": trained.classifier.config,
        "layers": looks.layers(trained),
        "version": version,
        "offered": _offered(version, asked) if version else [],
        "source": source,
        "sliders": SlidersForm(initial=cleaned(SlidersForm(request.GET))),
    }
    return render(request, "zoo/explorer.html", context)


@require_POST
def explorer_look(request: Request, pk: UUID) -> HttpResponse:
    """The network's state for one character. It stores nothing; only a drawing needs the POST."""
    from apps.zoo.explorer import looks

    model = _find_neocognitron(request, pk)
    trained, source = model_open(model), cleaned(SourceForm(request.POST, request.FILES))
    if source["drawing"]:
        image = looks.drawn(trained, source["drawing"])
    elif source["image"] is not None:
        image = _dataset_image(model, source["image"])
    else:
        raise InputError("Pick a character, or draw one.")
    overlay = None if source["overlay"] is None else _dataset_image(model, source["overlay"])
    image = looks.distorted(image, overlay, cleaned(SlidersForm(request.POST)))
    return JsonResponse(looks.look(trained, image))


def _find_neocognitron(request: Request, pk: UUID) -> ZooModel:
    model = find(request, ZooModel, pk)
    if model.family != "neocognitron":
        raise InputError(f"The explorer shows neocognitrons, and {model} is a {model.family}.")
    return model


def _offered(version: DatasetVersion, asked: list[int]) -> list[tuple[int, Pixels, str]]:
    """Test images of every class and the `asked` ones, each with its index and its class."""
    data = version_open(version)
    sample = images_to_try(data, OFFERED_IMAGES)
    indices = {*sample.tolist(), *(index for index in asked if index < len(data))}
    in_order = sorted(indices, key=lambda index: (data.labels[index], index))
    return [(index, data.images[index], data.classes[data.labels[index]]) for index in in_order]


def _dataset_image(model: ZooModel, index: int) -> Pixels:
    version = version_for(model)
    if version is None or index >= version.images:
        raise InputError(f"There is no image {index}. Pick another, or draw a character.")
    return conform(version_open(version).images[[index]], model_open(model).form)[0]
