"""Starting runs: a new experiment, or a clone of one run."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from apps.common.forms import cleaned
from apps.experiments import services
from apps.experiments.forms import CloneForm, ExperimentForm, RecipeChoice
from apps.experiments.models import Run
from apps.experiments.plans import RunPlan
from apps.experiments.recipe_forms import SettingsForm
from apps.experiments.selectors import start_of
from apps.teams.access import Request, find, find_team
from apps.teams.models import Role
from ocrsite.ml.errors import InputError


def experiment_create(request: Request, team: str) -> HttpResponse:
    found = find_team(request, team, at_least=Role.MEMBER)
    form = ExperimentForm(request.POST or None, team=found, query=request.GET)
    if form.is_valid():
        chosen = {name: form.cleaned_data[name] for name in ("version", "name", "needs_gpu")}
        try:
            plans = form.plans()
            return redirect(
                services.experiment_create(team=found, user=request.user, plans=plans, **chosen)
            )
        except InputError as error:
            form.add_error(None, str(error))
    return render(request, "experiments/experiment_create.html", {"form": form})


@require_POST
def run_count(request: Request, team: str) -> HttpResponse:
    """What pressing Train would do with the form as it stands."""
    found = find_team(request, team, at_least=Role.MEMBER)
    form = ExperimentForm(request.POST, team=found, query=request.GET)
    try:
        count = len(services.runs_prepare(version=cleaned(form)["version"], plans=form.plans()))
    except InputError as error:
        return HttpResponse(format_html('<span class="bad">{}</span>', error))
    return HttpResponse(f"This makes {count} run{pluralize(count)}.")


def recipe_form(request: Request, team: str, name: str) -> HttpResponse:
    from ocrsite.ml.families import find_recipe

    find_team(request, team, at_least=Role.MEMBER)
    choice = RecipeChoice(find_recipe(name), data=None, is_ticked=True)
    return render(request, "experiments/experiment_create.html#settings", {"choice": choice})


def run_clone(request: Request, pk: UUID) -> HttpResponse:
    from ocrsite.ml.families import find_recipe

    run = find(request, Run, pk, at_least=Role.MEMBER)
    data = request.POST or None
    form = CloneForm(data, initial={"seed": run.seed, "per_class": run.per_class})
    settings = SettingsForm(find_recipe(run.recipe), data, start=run.settings)
    if form.is_valid():
        try:
            plan = RunPlan(
                run.recipe, settings.settings(), start_from=start_of(run), **form.cleaned_data
            )
            services.run_add(
                experiment=run.experiment, user=request.user, plan=plan, needs_gpu=run.job.needs_gpu
            )
            return redirect(run.experiment)
        except InputError as error:
            form.add_error(None, str(error))
    context = {"run": run, "form": form, "settings": settings}
    return render(request, "experiments/run_clone.html", context)
