"""A step carries the gallery's query, which says what "all" means and where to return to."""

from uuid import UUID

import numpy as np
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from apps.common.forms import cleaned
from apps.datasets.editing import services
from apps.datasets.editing.forms import AddImagesForm, PickForm, RenameForm
from apps.datasets.editing.selectors import draft_of
from apps.datasets.explore.frame import find_version, render_tab
from apps.datasets.explore.selection import Selection
from apps.datasets.models import DatasetVersion
from apps.teams.access import Request
from apps.teams.models import Role
from ocrsite.ml.editing.edits import Edit
from ocrsite.ml.editing.wording import counted
from ocrsite.ml.errors import InputError

MOST_LISTED_FILES = 10


@require_POST
def draft_pick(request: Request, pk: UUID) -> HttpResponse:
    version = find_version(request, pk, at_least=Role.MEMBER)
    form = cleaned(PickForm(request.POST))
    selection = Selection.of(version, request.GET)
    images = selection.images
    if not form["all"]:
        images = images[np.isin(images, form["picked"])]
    if form["action"] == "relabel":
        edit = Edit(relabel=dict.fromkeys(images.tolist(), form["name"]))
        services.draft_add(version=version, user=request.user, edit=edit)
    elif form["action"] == "remove":
        services.draft_add(version=version, user=request.user, edit=Edit(remove=images.tolist()))
    elif (finding := selection.finding) is not None:
        services.draft_fix(version=version, user=request.user, finding=finding, among=images)
    else:
        raise InputError("Only the images of a finding have a fix.")
    return _back(request, version)


@require_POST
def draft_rename(request: Request, pk: UUID) -> HttpResponse:
    version = find_version(request, pk, at_least=Role.MEMBER)
    form = cleaned(RenameForm(request.POST))
    old = draft_of(version, request.user).new_name(form["old"])
    services.draft_add(version=version, user=request.user, edit=Edit(rename={old: form["new"]}))
    return _back(request, version)


@require_POST
def draft_undo(request: Request, pk: UUID) -> HttpResponse:
    version = find_version(request, pk, at_least=Role.MEMBER)
    services.draft_undo(version=version, user=request.user)
    return _back(request, version)


@require_POST
def draft_discard(request: Request, pk: UUID) -> HttpResponse:
    version = find_version(request, pk, at_least=Role.MEMBER)
    services.draft_discard(version=version, user=request.user)
    return _back(request, version)


@require_POST
def draft_save(request: Request, pk: UUID) -> HttpResponse:
    version = find_version(request, pk, at_least=Role.MEMBER)
    saved = services.draft_save(version=version, user=request.user)
    messages.success(request, f"The dataset is at version {saved.version.number}.")
    if saved.overruled:
        messages.warning(
            request,
            f"Since version {version.number}, {counted(saved.overruled, 'thing')} that you changed "
            f"had been changed in another way. Removed images stay removed; otherwise your choice "
            f"stands, and the earlier one is kept in its own version.",
        )
    return redirect(saved.version)


def version_add_images(request: Request, pk: UUID) -> HttpResponse:
    version = find_version(request, pk, at_least=Role.MEMBER)
    if request.method == "POST":
        form = AddImagesForm(request.POST, request.FILES)
    else:
        form = AddImagesForm(initial={"name": request.GET.get("label")})
    if form.is_valid():
        try:
            return redirect(_add_images(request, version, form))
        except InputError as error:
            form.add_error(None, str(error))
    return render_tab(request, version, "add", {"form": form})


def _add_images(request: Request, version: DatasetVersion, form: AddImagesForm) -> DatasetVersion:
    images, skipped = form.images_for(version)
    name = form.cleaned_data["name"]
    added = services.dataset_add_images(
        dataset=version.dataset,
        images=images,
        names=[name] * len(images),
        user=request.user,
        summary=f"Added {counted(len(images), 'image')} to “{name}”.",
    )
    messages.success(request, added.summary)
    if skipped:
        reasons = " ".join(skipped[:MOST_LISTED_FILES])
        messages.warning(request, f"Left out {counted(len(skipped), 'file')}. {reasons}")
    return added


def _back(request: Request, version: DatasetVersion) -> HttpResponse:
    if request.GET.get("tab") == "health":
        return redirect("datasets:version_health", version.pk)
    return redirect(f"{version.get_absolute_url()}?{request.GET.urlencode()}")
