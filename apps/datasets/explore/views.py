import tempfile
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from apps.common.downloads import Download
from apps.datasets.editing.selectors import draft_of
from apps.datasets.explore.frame import find_version, render_tab
from apps.datasets.explore.plot import render_plot
from apps.datasets.explore.selection import Selection
from apps.datasets.explore.tiles import tiles
from apps.datasets.health.wording import WORDING
from apps.datasets.models import DatasetVersion, TeamDataset
from apps.datasets.versions import version_open
from apps.teams.access import Request, find
from ocrsite.ml.dataset import Split
from ocrsite.ml.editing.edits import Edit
from ocrsite.ml.export import WRITERS

IMAGES_A_PAGE = 150
VERSIONS_A_PAGE = 50


def dataset_detail(request: Request, pk: UUID) -> HttpResponse:
    return redirect(find(request, TeamDataset, pk).versions.latest("number"))


def version_detail(request: Request, pk: UUID) -> HttpResponse:
    version = find_version(request, pk)
    selection = Selection.of(version, request.GET)
    draft = draft_of(version, request.user)
    paginator = Paginator(selection.images, IMAGES_A_PAGE)
    page = paginator.get_page(request.GET.get("page"))
    context = {
        "filters": selection.filters,
        "wording": WORDING.get(selection.filters["finding"]),
        "page": page,
        "tiles": tiles(selection.data, page.object_list, draft, selection.finding),
        "classes": _class_rows(version, draft),
        "splits": [s.name.lower() for s in Split if any(row[s] for row in version.counts)],
    }
    return render_tab(request, version, "gallery", context, draft)


def version_plot(request: Request, pk: UUID) -> HttpResponse:
    from ocrsite.ml.projection import feature_space, pixel_space

    version = find_version(request, pk)
    if request.GET.get("space") == "features":
        return render_plot(request, version, feature_space, {"space": "features"})
    return render_plot(request, version, pixel_space, {"space": "pixels"})


def version_history(request: Request, pk: UUID) -> HttpResponse:
    version = find_version(request, pk)
    versions = version.dataset.versions.select_related("created_by").order_by("-number")
    page = Paginator(versions, VERSIONS_A_PAGE).get_page(request.GET.get("page"))
    return render_tab(request, version, "history", {"page": page})


def version_export(request: Request, pk: UUID, kind: str) -> HttpResponseBase:
    version = find_version(request, pk)
    if kind not in WRITERS:
        raise Http404
    file = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115
    WRITERS[kind](version_open(version), file)
    file.seek(0)
    return Download(file, str(version), f".{kind}")


def _class_rows(version: DatasetVersion, draft: Edit) -> list[dict[str, Any]]:
    largest = max(map(sum, version.counts))
    return [
        {
            "name": name,
            "new_name": draft.rename.get(name),
            "images": f"{sum(counts):,}",
            "test_images": f"{counts[Split.TEST]:,}",
            "share": f"{sum(counts) / largest:.0%}",
        }
        for name, counts in zip(version.classes, version.counts, strict=True)
    ]
