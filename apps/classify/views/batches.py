from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.classify import services
from apps.classify.forms import BatchForm, VerdictForm
from apps.classify.models import Batch
from apps.classify.selectors import batch_counts, batch_csv, batches_of
from apps.common.downloads import Download
from apps.common.errors import ConflictError
from apps.common.forms import cleaned
from apps.jobs.models import Job
from apps.teams.access import Request, find, find_team
from apps.teams.models import Role
from apps.zoo.models import ZooModel

PER_PAGE = 50


def batch_list(request: Request, team: str) -> HttpResponse:
    pages = Paginator(batches_of(find_team(request, team)), PER_PAGE)
    context = {"page": pages.get_page(request.GET.get("page"))}
    return render(request, "classify/batch_list.html", context)


@require_POST
def batch_start(request: Request, team: str) -> HttpResponse:
    owner = find_team(request, team, at_least=Role.MEMBER)
    asked = cleaned(BatchForm(request.POST))
    batch = services.batch_start(
        model=get_object_or_404(ZooModel, team=owner, pk=asked["model"]),
        files=request.FILES.getlist("photos"),
        user=request.user,
        single=asked["single"],
    )
    return JsonResponse({"url": batch.get_absolute_url()})


def batch_detail(request: Request, pk: UUID) -> HttpResponse:
    # The job is read first, so that one that is done always has its photos.
    batch = find(request, Batch.objects.select_related("job"), pk)
    verdict = cleaned(VerdictForm(request.GET))["verdict"]
    photos = batch.photos.filter(verdict=verdict) if verdict else batch.photos.all()
    counts = batch_counts(batch)
    context = {
        "batch": batch,
        "verdict": verdict,
        "counts": counts,
        "total": sum(counts.values()),
        "page": Paginator(photos, PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "classify/batch_detail.html", context)


def batch_download(request: Request, pk: UUID) -> Download:
    batch = find(request, Batch, pk)
    if batch.job.status != Job.Status.DONE:
        raise ConflictError("This batch has not been read yet.")
    return Download(batch_csv(batch), batch.name, ".csv")


@require_POST
def batch_delete(request: Request, pk: UUID) -> HttpResponse:
    batch = find(request, Batch, pk, at_least=Role.MEMBER)
    services.batch_delete(batch=batch, user=request.user)
    messages.success(request, f"Deleted the batch “{batch}”.")
    return redirect("classify:batch_list", batch.team.slug)
