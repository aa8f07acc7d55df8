"""One of a report's images under the sliders, with every model's answer."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from apps.common.forms import cleaned
from apps.robustness.selectors import evidence_open
from apps.robustness.views.report import find_report
from apps.teams.access import Request, shareable
from apps.zoo.store import model_open


@shareable
@require_safe
@vary_on_headers("HX-Request")
def report_playground(request: Request, pk: UUID) -> HttpResponse:
    from apps.robustness.forms import PlaygroundForm
    from ocrsite.reports.playground import playground_context

    report = find_report(request, pk)
    entries = report.entries.select_related("model")
    with evidence_open(report) as evidence:
        results = evidence.results
        spans = {sweep.name: sweep.span for sweep in results.plan.sweeps}
        form = PlaygroundForm(request.GET, min(results.height, results.width), spans)
        place = cleaned(form)["image"] or 0
        models = [model_open(entry.model) if entry.model else None for entry in entries]
        context = playground_context(evidence, models, place, form.severities())
    template = "robustness/playground.html" + ("#moved" if request.htmx else "")
    return render(request, template, {"report": report, "form": form, **context})
