from typing import cast
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from apps.common.errors import ConflictError
from apps.home.deleting.deletion import KINDS, Deletable, Deletion
from apps.home.deleting.services import thing_delete
from apps.teams.access import Request, find, require_may_delete

LISTS = {
    "dataset": "datasets:dataset_list",
    "experiment": "experiments:experiment_list",
    "model": "zoo:model_list",
    "report": "robustness:report_list",
}


def delete(request: Request, kind: str, pk: UUID) -> HttpResponse:
    if kind not in KINDS:
        raise Http404
    thing = cast("Deletable", find(request, KINDS[kind], pk))
    require_may_delete(thing=thing, user=request.user)
    with_models = "with_models" in request.GET
    conflict = None
    if request.method == "POST":
        seen = request.POST.get("fingerprint", "")
        try:
            thing_delete(thing=thing, user=request.user, with_models=with_models, fingerprint=seen)
        except ConflictError as error:
            conflict = error
        else:
            messages.success(request, f"The {kind} “{thing}” is deleted.")
            return redirect(LISTS[kind], thing.team.slug)
    deletion = Deletion(thing, with_models=with_models)
    context = {
        "kind": kind,
        "thing": thing,
        "deletion": deletion,
        "conflict": conflict,
        "is_all_yours": deletion.is_all_made_by(request.user),
    }
    return render(request, "home/delete.html", context, status=409 if conflict else 200)
