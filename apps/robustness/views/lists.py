"""A team's reports, and the form for a new one."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from apps.robustness import services
from apps.robustness.selectors import reports_listed
from apps.teams.access import Request, find_team
from apps.teams.models import Role
from apps.zoo.selectors import version_for
from ocrsite.ml.errors import InputError

REPORTS_A_PAGE = 50


def report_list(request: Request, team: str) -> HttpResponse:
    reports = reports_listed(find_team(request, team))
    page = Paginator(reports, REPORTS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "robustness/report_list.html", {"page": page})


def report_create(request: Request, team: str) -> HttpResponse:
    """The address may choose for the form; a chosen model brings the dataset that it knows."""
    from apps.robustness.forms import ReportForm
    from ocrsite.ml.robustness.presets import PRESETS

    owner = find_team(request, team, at_least=Role.MEMBER)
    if request.method == "POST":
        form = ReportForm(owner, request.POST)
        if form.is_valid():
            try:
                report = services.report_create(team=owner, user=request.user, **form.cleaned_data)
                return redirect(report)
            except InputError as error:
                form.add_error(None, str(error))
    else:
        lists = {name: request.GET.getlist(name) for name in ("models", "sweeps")}
        asked = request.GET.dict() | lists
        form = ReportForm(owner, initial=asked)
        if "version" not in asked:
            likeliest = next((version_for(model) for model, _ in form.model_rows()), None)
            form.initial["version"] = likeliest and likeliest.pk
    return render(request, "robustness/report_create.html", {"form": form, "presets": PRESETS})
