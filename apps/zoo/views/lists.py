"""The team's models, and the recipes that make them."""

from functools import lru_cache
from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, OrderBy
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from apps.common.forms import cleaned
from apps.common.search import has_every_word
from apps.teams.access import Request, find_team
from apps.teams.models import Role
from apps.zoo import services
from apps.zoo.descriptions import diagram, settings_of
from apps.zoo.forms import ModelFilterForm, UploadForm, VersionForm
from apps.zoo.models import ZooModel
from apps.zoo.selectors import newest_versions
from ocrsite.ml.dataset import DataSize
from ocrsite.ml.errors import InputError

MODELS_A_PAGE = 50
MNIST_SIZE = DataSize(images=60_000, classes=10, height=28, width=28)
ORDERS: dict[str, list[str | OrderBy]] = {
    "": ["-created_at"],
    "name": ["name"],
    "size": ["size_bytes"],
    # Errors on different test sets cannot be ranked together.
    "error": [
        "version__dataset__name",
        "-version__number",
        "left_out",
        F("accuracy").desc(nulls_last=True),
    ],
}


def model_list(request: Request, team: str) -> HttpResponse:
    models = ZooModel.objects.filter(team=find_team(request, team))
    filters = cleaned(ModelFilterForm(request.GET))
    rows = (
        models.filter(has_every_word(filters["q"], ("name", "family", "version__dataset__name")))
        .select_related("version__dataset")
        .annotate(left_out=F("run__left_out"))
        .defer("classes", "version__classes", "version__counts")
        .order_by(*ORDERS.get(filters["sort"], ORDERS[""]), "pk")
    )
    page = Paginator(rows, MODELS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "zoo/model_list.html", {"page": page, "filters": filters})


def model_upload(request: Request, team: str) -> HttpResponse:
    found = find_team(request, team, at_least=Role.MEMBER)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            return redirect(
                services.model_upload(team=found, user=request.user, name=file.name, file=file)
            )
        except InputError as error:
            form.add_error("file", str(error))
    return render(request, "zoo/model_upload.html", {"form": form})


def recipe_list(request: Request, team: str) -> HttpResponse:
    versions = newest_versions(find_team(request, team))
    pk = cleaned(VersionForm(request.GET))["version"]
    version = get_object_or_404(versions, pk=pk) if pk else None
    families = _catalogue(version.training_size() if version else MNIST_SIZE)
    context = {"families": families, "versions": versions, "version": version}
    return render(request, "zoo/recipe_list.html", context)


@lru_cache(maxsize=16)
def _catalogue(size: DataSize) -> list[dict[str, Any]]:
    """Every recipe by family, with its architecture for data of this size or why it has none."""
    from ocrsite.ml.families import RECIPES

    families = []
    for family, recipes in groupby(RECIPES.values(), lambda recipe: recipe.family):
        entries = []
        for recipe in recipes:
            entry: dict[str, Any] = {"recipe": recipe, "settings": settings_of(recipe.config)}
            try:
                entry["diagram"] = diagram(family(recipe.config.resolve(size), size).layers())
            except InputError as error:
                entry["refusal"] = str(error)
            entries.append(entry)
        families.append({"name": family.family, "title": family.title, "entries": entries})
    return families
