import tempfile
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

import numpy as np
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
from ocrsite.ml.arrays import Integers
from ocrsite.ml.dataset import Split
from ocrsite.ml.editing.edits import Edit
from ocrsite.ml.export import WRITERS
from ocrsite.ml.health.findings import Fault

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
    counts = _class_counts(version, selection)
    context = {
        "filters": selection.filters,
        "wording": WORDING[Fault(fault)] if (fault := selection.filters["finding"]) else None,
        "page": page,
        "tiles": tiles(selection.data, np.asarray(page.object_list), draft, selection.finding),
        "classes": _class_rows(version.classes, counts, draft),
        "total": {"images": len(selection.among), "test_images": int(counts[:, Split.TEST].sum())},
        "splits": [split.name.lower() for split in Split if counts[:, split].any()],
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


def _class_counts(version: DatasetVersion, selection: Selection) -> Integers:
    """Images (C, 3) by class and split, in the finding or list that is open or else in all."""
    data, among = selection.data, selection.among
    if len(among) == len(data):
        return np.array(version.counts)
    return replace(data, labels=data.labels[among], split=data.split[among]).counts()


def _class_rows(classes: Sequence[str], counts: Integers, draft: Edit) -> list[dict[str, Any]]:
    largest = counts.sum(axis=1).max()
    return [
        {
            "name": name,
            "new_name": draft.rename.get(name),
            "images": f"{sum(row):,}",
            "test_images": f"{row[Split.TEST]:,}",
            "share": f"{sum(row) / largest:.0%}",
        }
        for name, row in zip(classes, counts.tolist(), strict=True)
        if any(row)
    ]
