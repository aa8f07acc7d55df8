from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from apps.experiments.comparing.options import Options
from apps.experiments.forms import RunEditForm
from apps.experiments.models import Run
from apps.experiments.selectors import runs_listed
from apps.experiments.views.comparing import comparison_response
from apps.teams.access import Request, find, find_team, shareable
from apps.teams.models import Role
from ocrsite.ml.setting_text import setting_text


@shareable
def run_detail(request: Request, pk: UUID) -> HttpResponseBase:
    run = find(request, runs_listed(Run.objects.all()), pk)
    settings = {name: setting_text(value) for name, value in run.config.items()}
    return comparison_response(
        request, [run], "experiments/run_detail.html", run.name, run=run, settings=settings
    )


def run_compare(request: Request, team: str) -> HttpResponseBase:
    """Any of the team's runs, whatever their experiments."""
    ours = Run.objects.filter(team=find_team(request, team))
    if not (named := Options.of(request.GET).runs):
        messages.info(request, "Tick the runs to compare.")
        return redirect("experiments:run_list", team)
    if not (runs := runs_listed(ours.filter(pk__in=named)).order_by("created_at")):
        raise Http404
    return comparison_response(request, runs, "experiments/run_compare.html", "Comparison")


def run_edit(request: Request, pk: UUID) -> HttpResponse:
    run = find(request, Run, pk, at_least=Role.MEMBER)
    form = RunEditForm(request.POST or None, instance=run)
    if form.is_valid():
        # These alone, since a worker may be storing the run's results.
        run.save(update_fields=list(form.fields))
        return redirect(run)
    return render(request, "experiments/edit.html", {"form": form, "kind": "run"})
