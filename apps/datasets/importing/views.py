from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.common.downloads import Download, csv_bytes
from apps.common.forms import cleaned
from apps.datasets.importing import services
from apps.datasets.importing.forms import MOST_CLASSES_SHOWN, PreviewForm, SizeForm
from apps.datasets.importing.models import Import
from apps.datasets.importing.selectors import class_samples, latest_versions, skipped_groups
from apps.datasets.versions import version_open
from apps.teams.access import Request, find, find_team
from apps.teams.models import Role
from ocrsite.ml.catalogue import CATALOGUE
from ocrsite.ml.dataset import Split
from ocrsite.ml.errors import InputError


@require_safe
def dataset_list(request: Request, team: str) -> HttpResponse:
    found = find_team(request, team)
    page = Paginator(latest_versions(found), 24).get_page(request.GET.get("page"))
    unfinished = Import.objects.filter(team=found, dataset=None).select_related("job")
    context = {
        "page": page,
        "cards": [(version, class_samples(version_open(version), 10, 1)) for version in page],
        "unfinished": unfinished.order_by("-created_at"),
        "catalogue": CATALOGUE,
        "most_bytes": settings.MOST_UPLOAD_BYTES,
    }
    return render(request, "datasets/importing/dataset_list.html", context)


@require_POST
def import_start(request: Request, team: str) -> HttpResponse:
    """Takes the `files` of a plain form, or the `bundle` that the page's script makes of them."""
    bundle = request.FILES.getlist("bundle")
    row = services.import_start(
        team=find_team(request, team, at_least=Role.MEMBER),
        user=request.user,
        files=bundle or request.FILES.getlist("files"),
        name=services.name_from_file(request.POST.get("name", "")),
        is_bundle=bool(bundle),
    )
    return JsonResponse({"url": row.get_absolute_url()}) if bundle else redirect(row)


@require_POST
def import_from_catalogue(request: Request, team: str) -> HttpResponse:
    found = find_team(request, team, at_least=Role.MEMBER)
    key = request.POST.get("key", "")
    return redirect(services.import_from_catalogue(team=found, user=request.user, key=key))


@require_http_methods(["GET", "HEAD", "POST"])
def import_detail(request: Request, pk: UUID) -> HttpResponse:
    is_post = request.method == "POST"
    # In one query, or a job that ends in between would seem to have read nothing.
    rows = Import.objects.select_related("job")
    row = find(request, rows, pk, at_least=Role.MEMBER if is_post else Role.VIEWER)
    if row.dataset:
        if is_post:
            return redirect(row.dataset)
        context = {"row": row, "skipped": skipped_groups(row), "form": SizeForm()}
        return render(request, "datasets/importing/record.html", context)
    form = PreviewForm(row, request.POST if is_post else None)
    if form.is_valid():
        try:
            return _apply(request, row, form)
        except InputError as error:
            form.add_error(None, str(error))
    context = {"row": row, "form": form, "skipped": skipped_groups(row)}
    return render(request, "datasets/importing/preview.html", context | _preview(row, form))


@require_POST
def import_discard(request: Request, pk: UUID) -> HttpResponse:
    row = find(request, Import, pk, at_least=Role.MEMBER)
    services.import_discard(row=row, user=request.user)
    return redirect("datasets:dataset_list", row.team.slug)


@require_POST
def import_repeat(request: Request, pk: UUID) -> HttpResponse:
    origin = find(request, Import, pk, at_least=Role.MEMBER)
    size = cleaned(SizeForm(request.POST))["size"]
    return redirect(services.import_repeat(origin=origin, user=request.user, size=size))


@require_safe
def import_skipped(request: Request, pk: UUID) -> Download:
    row = find(request, Import, pk)
    lines = [(item["file"], item["reason"]) for item in row.outcome.get("skipped", [])]
    return Download(csv_bytes(("file", "reason"), lines), f"{row.name} skipped", ".csv")


def _apply(request: Request, row: Import, form: PreviewForm) -> HttpResponse:
    name, options = form.cleaned_data["name"], form.options()
    is_stale = services.import_change(row=row, user=request.user, name=name, options=options)
    if "finish" in request.POST and is_stale:
        messages.info(request, "The choices have changed, so look at the new preview first.")
    elif "finish" in request.POST:
        return redirect(services.import_finish(row=row, user=request.user))
    return redirect(row)


def _preview(row: Import, form: PreviewForm) -> dict[str, Any]:
    if not row.pixels:
        return {}
    data = services.preview_open(row)
    counts = data.counts()
    samples = class_samples(data, MOST_CLASSES_SHOWN, each=4)
    return {
        "data": data,
        "splits": {split.name.title(): counts[:, split].sum() for split in Split},
        "classes": [
            (form[f"class_{number}"], data.classes[number], counts[number].sum(), images)
            for number, images in enumerate(samples)
        ],
        "more_classes": max(0, len(data.classes) - MOST_CLASSES_SHOWN),
    }
