"""What all of a version's pages share: the heading, the tabs and the unsaved changes."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from apps.datasets.editing.selectors import draft_of
from apps.datasets.models import DatasetVersion
from apps.datasets.versions import version_open
from apps.teams.access import Request, find
from apps.teams.models import Role
from ocrsite.ml.editing.edits import Edit
from ocrsite.ml.editing.wording import describe


def find_version(request: Request, pk: UUID, *, at_least: Role = Role.VIEWER) -> DatasetVersion:
    versions = DatasetVersion.objects.select_related("dataset", "checkup__job")
    return find(request, versions, pk, at_least=at_least)


def render_tab(
    request: Request,
    version: DatasetVersion,
    tab: str,
    context: Mapping[str, Any],
    draft: Edit | None = None,
) -> HttpResponse:
    """Pass `draft` if it is at hand already."""
    draft = draft_of(version, request.user) if draft is None else draft
    versions = version.dataset.versions.only("number", "dataset").order_by("-number")
    frame = {
        "version": version,
        "tab": tab,
        "newest": versions.first(),
        "unsaved": draft and (describe(draft, version_open(version)) or "Nothing differs."),
        "other_drafts": versions.filter(draft_steps__user=request.user)
        .exclude(pk=version.pk)
        .distinct(),
    }
    return render(request, f"datasets/version/{tab}.html", frame | dict(context))
