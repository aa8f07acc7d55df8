"""The feature-space plot: a sample of a version's images as points, by class."""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np
from django import forms
from django.http import HttpResponse

from apps.common.forms import cleaned
from apps.datasets.explore.frame import render_tab
from apps.datasets.explore.selection import MOST_LISTED_IMAGES
from apps.datasets.models import DatasetVersion
from apps.datasets.versions import version_open
from apps.teams.access import Request
from ocrsite.figures.pictures import data_uri
from ocrsite.figures.scatter import scatter_figure
from ocrsite.ml.arrays import Pixels
from ocrsite.ml.sampling import balanced_sample

if TYPE_CHECKING:
    from ocrsite.ml.projection import Space

MOST_POINTS = 2500
MOST_CLASSES = 64
HOVER_SIDE_PX = 32


class AxesForm(forms.Form):
    x = forms.IntegerField(required=False, min_value=0)
    y = forms.IntegerField(required=False, min_value=0)


def render_plot(
    request: Request,
    version: DatasetVersion,
    place: Callable[[Pixels], Space],
    context: Mapping[str, Any],
) -> HttpResponse:
    """The plot's page, with the images put in their places by `place`."""
    data = version_open(version)
    asked = set(request.GET.getlist("label"))
    chosen = [label for label, name in enumerate(data.classes) if name in asked]
    members = np.flatnonzero(np.isin(data.labels, (chosen or range(MOST_CLASSES))[:MOST_CLASSES]))
    sample = members[balanced_sample(data.labels[members], data.hashes[members], MOST_POINTS)]
    images = data.images[sample]
    space = place(images)
    axes = cleaned(AxesForm(request.GET))
    x, y = (
        default if asked_axis is None else min(asked_axis, len(space.axes) - 1)
        for asked_axis, default in zip((axes["x"], axes["y"]), space.best_axes, strict=True)
    )
    figure = scatter_figure(
        space.coordinates[:, [x, y]],
        (space.axes[x], space.axes[y]),
        data.labels[sample],
        data.classes,
    )
    plot = {
        "figure": figure,
        "axes": space.axes,
        "chosen_axes": {"x": x, "y": y},
        "chosen_classes": asked,
        "most_classes": MOST_CLASSES,
        "most_selected": MOST_LISTED_IMAGES,
        "sample": sample.tolist(),
        "sheet": data_uri(_sheet(images)),
    }
    return render_tab(request, version, "plot", plot | dict(context))


def _sheet(images: Pixels) -> Pixels:
    """All the images in one square grid, row by row, for the page to show parts of on hover."""
    if (scale := HOVER_SIDE_PX / max(images.shape[1:])) < 1:
        size = [max(1, round(side * scale)) for side in images.shape[:0:-1]]
        images = np.stack([cv2.resize(i, size, interpolation=cv2.INTER_AREA) for i in images])
    count, height, width = images.shape
    side = math.ceil(math.sqrt(count))
    grid = np.pad(images, ((0, side**2 - count), (0, 0), (0, 0))).reshape(side, side, height, width)
    return grid.swapaxes(1, 2).reshape(side * height, side * width)
