from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.common.forms import cleaned
from apps.experiments import services
from apps.experiments.forms import CommentForm, ExperimentEditForm
from apps.experiments.models import Experiment
from apps.experiments.selectors import comments_on, runs_of
from apps.experiments.views.comparing import comparison_response
from apps.teams.access import Request, find, shareable
from apps.teams.models import Role


@shareable
def experiment_detail(request: Request, pk: UUID) -> HttpResponseBase:
    experiment = find(request, Experiment.objects.select_related("version__dataset"), pk)
    return comparison_response(
        request,
        runs_of(experiment),
        "experiments/experiment_detail.html",
        experiment.name,
        experiment=experiment,
        comments=comments_on(experiment),
    )


def experiment_edit(request: Request, pk: UUID) -> HttpResponse:
    experiment = find(request, Experiment, pk, at_least=Role.MEMBER)
    form = ExperimentEditForm(request.POST or None, instance=experiment)
    if form.is_valid():
        return redirect(form.save())
    return render(request, "experiments/edit.html", {"form": form, "kind": "experiment"})


@require_POST
def experiment_cancel(request: Request, pk: UUID) -> HttpResponse:
    experiment = find(request, Experiment, pk)
    services.experiment_cancel(experiment=experiment, user=request.user)
    return redirect(experiment)


def comment_list(request: Request, pk: UUID) -> HttpResponse:
    return _comments(request, find(request, Experiment, pk))


@require_POST
def comment_add(request: Request, pk: UUID) -> HttpResponse:
    experiment = find(request, Experiment, pk, at_least=Role.MEMBER)
    text = cleaned(CommentForm(request.POST))["text"]
    services.comment_add(experiment=experiment, user=request.user, text=text)
    return _comments(request, experiment)


def _comments(request: Request, experiment: Experiment) -> HttpResponse:
    context = {"experiment": experiment, "comments": comments_on(experiment)}
    return render(request, "experiments/_comments.html", context)
