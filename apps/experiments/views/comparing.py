"""A comparison as a response: its page, the images of one cell, or a download."""

from collections.abc import Callable, Iterable
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django.utils.safestring import mark_safe
from django_htmx.http import replace_url

from apps.common.downloads import Download, csv_bytes
from apps.experiments.comparing.classes import classes
from apps.experiments.comparing.comparison import SORTS, Comparison
from apps.experiments.comparing.curves import curves
from apps.experiments.comparing.differences import differences, hardest
from apps.experiments.comparing.matrices import cell, class_order, matrices
from apps.experiments.comparing.options import Options
from apps.experiments.comparing.tables import TABLES
from apps.experiments.comparing.trends import trends
from apps.experiments.models import Run
from apps.teams.access import Request
from ocrsite.figures.standalone import standalone_html

TABS: dict[str, tuple[str, Callable[[Comparison], dict[str, Any]]]] = {
    "matrices": ("Confusion", matrices),
    "differences": ("Differences", differences),
    "classes": ("Classes", classes),
    "hardest": ("Hardest images", hardest),
    "trends": ("Trends", trends),
}


def comparison_response(
    request: Request, runs: Iterable[Run], template: str, title: str, **context: object
) -> HttpResponseBase:
    comparison = Comparison(runs, Options.of(request.GET))
    options = comparison.options
    context |= {"comparison": comparison, "options": options, "title": title, "sorts": SORTS}
    if options.x is not None and options.y is not None:
        return _to_cell(request, comparison, options.x, options.y)
    if options.report and comparison.chosen and not request.shared:
        return _to_report(comparison)
    if options.download in TABLES:
        table = TABLES[options.download](comparison)
        return Download(csv_bytes(*table), f"{title}-{options.download}", ".csv")
    if options.download == "html":
        return Download(_as_file(comparison, title, context), title, ".html")

    context["cell"] = cell(comparison)
    if request.htmx.target == "cell":
        response = render(request, "experiments/comparing/_cell.html", context)
        replace_url(response, request.get_full_path())
    else:
        shown = [options.tab if options.tab in _tabs(comparison) else "matrices"]
        response = render(request, template, context | _charts(comparison, shown))
    patch_vary_headers(response, ["HX-Target"])
    return response


def _tabs(comparison: Comparison) -> list[str]:
    return [name for name in TABS if name != "differences" or len(comparison.chosen) > 1]


def _charts(comparison: Comparison, shown: list[str]) -> dict[str, Any]:
    panels = [(name, *TABS[name]) for name in shown if comparison.chosen]
    return {
        "curves": curves(comparison),
        "tabs": {name: TABS[name][0] for name in _tabs(comparison)},
        "panels": [
            {"name": name, "title": title, **content(comparison)} for name, title, content in panels
        ],
    }


def _to_cell(request: Request, comparison: Comparison, x: int, y: int) -> HttpResponseBase:
    """A click names a place in a matrix; the address names classes, whatever their order."""
    order = class_order(comparison)
    query = request.GET.copy()
    for name in ("x", "y"):
        query.pop(name, None)
    if max(x, y) < len(order):
        query["true"], query["answer"] = str(order[y]), str(order[x])
    return redirect(f"{request.path}?{query.urlencode()}")


def _to_report(comparison: Comparison) -> HttpResponseBase:
    first = comparison.chosen[0].run
    query = {"version": first.experiment.version_id, "models": comparison.models}
    return redirect(reverse("robustness:report_create", args=[first.team.slug], query=query))


def _as_file(comparison: Comparison, title: str, context: dict[str, object]) -> bytes:
    """Rendered without the request, so that the file holds no address, token or button."""
    everything = context | _charts(comparison, _tabs(comparison))
    body = mark_safe(render_to_string("experiments/comparing/file.html", everything))
    return standalone_html(title, body, ["css/experiments.css"])
