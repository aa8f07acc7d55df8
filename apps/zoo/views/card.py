"""A model's card. Through a sharing link, nothing here may reveal a training image."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.common.downloads import Download
from apps.common.files import file_path
from apps.teams.access import Request, find, shareable
from apps.teams.models import Role
from apps.zoo import services
from apps.zoo.descriptions import diagram, settings_of
from apps.zoo.models import ZooModel
from apps.zoo.selectors import versions_readable_by
from apps.zoo.store import model_open

MOST_LISTED_EVALUATIONS = 20


@shareable
def model_detail(request: Request, pk: UUID) -> HttpResponse:
    models = ZooModel.objects.select_related("version__dataset", "created_by", "onnx__job")
    model = find(request, models, pk)
    trained = model_open(model)
    classifier = trained.classifier
    is_open = _may_look_inside(request, model)
    context = {
        "model": model,
        "trained": trained,
        "is_open": is_open,
        "title": classifier.title,
        "exports_to_onnx": classifier.exports_to_onnx,
        "trained_with": classifier.trained_with(),
        "built_in": classifier.built_in(),
        "training_images": classifier.size.images,
        "diagram": diagram(classifier.layers()),
        "settings": settings_of(classifier.config),
        "exhibits": classifier.exhibits(trained.classes) if is_open else [],
    }
    if not request.shared:
        evaluations = model.evaluations.select_related("job", "version__dataset")
        context["evaluations"] = evaluations.order_by("-created_at")[:MOST_LISTED_EVALUATIONS]
        context["versions"] = versions_readable_by(model)
    return render(request, "zoo/model_detail.html", context)


@shareable
def model_download(request: Request, pk: UUID) -> HttpResponseBase:
    model = _find_downloadable(request, pk)
    return Download(file_path(model.file.name).open("rb"), model.name, ".safetensors")


@shareable
def model_onnx(request: Request, pk: UUID) -> HttpResponseBase:
    model = _find_downloadable(request, pk)
    if not (hasattr(model, "onnx") and model.onnx.file):
        raise Http404
    return Download(file_path(model.onnx.file.name).open("rb"), model.name, ".onnx")


@require_POST
def model_onnx_start(request: Request, pk: UUID) -> HttpResponse:
    model = find(request, ZooModel, pk, at_least=Role.MEMBER)
    services.onnx_export_start(model=model, user=request.user)
    return redirect(model)


@require_POST
def model_rename(request: Request, pk: UUID) -> HttpResponse:
    model = find(request, ZooModel, pk, at_least=Role.MEMBER)
    services.model_rename(model=model, user=request.user, name=request.POST.get("name", ""))
    return redirect(model)


def _may_look_inside(request: Request, model: ZooModel) -> bool:
    return not (request.shared and model.holds_training_images)


def _find_downloadable(request: Request, pk: UUID) -> ZooModel:
    model = find(request, ZooModel, pk)
    if not _may_look_inside(request, model):
        raise PermissionDenied("This model's file holds training images, so only its team has it.")
    return model
