"""One report: filling in live, then whole, with what lies behind each point and its downloads."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from apps.common.downloads import Download, csv_bytes
from apps.common.forms import cleaned
from apps.robustness.models import Report
from apps.robustness.selectors import evidence_open, report_open
from apps.teams.access import Request, find, shareable
from ocrsite.ml.robustness.findings import default_level
from ocrsite.ml.robustness.plan import Plan
from ocrsite.reports.charts import empty_curve_figure
from ocrsite.reports.page import page_context
from ocrsite.reports.table import HEADER, table_rows


class LevelForm(forms.Form):
    level = forms.FloatField(min_value=1, max_value=100, required=False, label="Level in %")


@shareable
@require_safe
def report_detail(request: Request, pk: UUID) -> HttpResponse:
    report = find_report(request, pk)
    context = _finished(report, _level(request)) if report.file else _live(report)
    return render(request, "robustness/report_detail.html", {"report": report, **context})


@shareable
@require_safe
def report_point(request: Request, pk: UUID) -> HttpResponse:
    from ocrsite.reports.point import Target

    with evidence_open(find_report(request, pk)) as evidence:
        point = evidence.context(Target.parse(request.GET.get("at", "clean/0"), evidence.results))
    return render(request, "robustness/report/point.html", {"point": point})


@shareable
@require_safe
def report_html(request: Request, pk: UUID) -> HttpResponseBase:
    from ocrsite.reports import html_file

    report = find_report(request, pk)
    with evidence_open(report) as evidence:
        page = html_file.report_html(evidence, report.name, str(report.version), _level(request))
    return Download(page, report.name, ".html")


@shareable
@require_safe
def report_csv(request: Request, pk: UUID) -> HttpResponseBase:
    report = find_report(request, pk)
    with report_open(report) as file:
        return Download(csv_bytes(HEADER, table_rows(file.results)), report.name, ".csv")


def find_report(request: Request, pk: UUID) -> Report:
    return find(request, Report.objects.select_related("job", "version__dataset"), pk)


def _level(request: Request) -> float | None:
    percent = cleaned(LevelForm(request.GET))["level"]
    return percent and percent / 100


def _finished(report: Report, level: float | None) -> dict[str, Any]:
    with report_open(report) as file:
        level = level or default_level(file.results)
        return page_context(file, level) | {
            "level_form": LevelForm(initial={"level": f"{level * 100:g}"}),
            "points_url": reverse("robustness:report_point", args=[report.pk]),
        }


def _live(report: Report) -> dict[str, Any]:
    entrants = list(report.entries.all())
    names = [entrant.name for entrant in entrants]
    sweeps = Plan.model_validate(report.plan).sweeps
    return {
        "entrants": entrants,
        "curves": [(sweep, empty_curve_figure(sweep, names)) for sweep in sweeps],
    }
