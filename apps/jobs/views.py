from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from apps.jobs import services
from apps.jobs.models import Job
from apps.jobs.selectors import job_waits, queues_unserved, workers_with_jobs
from apps.teams.access import Request, find, find_team

MOST_WAITING_SHOWN = 50


@login_not_required
@never_cache
def healthz(request: Request) -> HttpResponse:
    try:
        missing = [f"{queue} worker" for queue in queues_unserved()]
    except DatabaseError:
        missing = ["database"]
    return JsonResponse({"missing": missing}, status=503 if missing else 200)


@require_safe
def worker_list(request: Request, team: str) -> HttpResponse:
    queued = Job.objects.filter(team=find_team(request, team), status=Job.Status.QUEUED)
    shown = list(queued.order_by("background", "created_at")[:MOST_WAITING_SHOWN])
    context = {
        "workers": workers_with_jobs(),
        "unserved": queues_unserved(),
        "waiting": job_waits(shown).items(),
        "more_waiting": queued.count() - len(shown),
    }
    return render(request, "jobs/worker_list.html", context)


def job_status(request: Request, pk: UUID) -> HttpResponse:
    return render(request, "jobs/_job.html", {"job": find(request, Job, pk)})


@require_POST
def job_cancel(request: Request, pk: UUID) -> HttpResponse:
    job = find(request, Job, pk)
    services.job_cancel(job=job, user=request.user)
    return _changed(request, job)


@require_POST
def job_retry(request: Request, pk: UUID) -> HttpResponse:
    job = find(request, Job, pk)
    services.job_retry(job=job, user=request.user)
    return _changed(request, job)


def _changed(request: Request, job: Job) -> HttpResponse:
    return render(request, "jobs/_job.html", {"job": job}) if request.htmx else redirect(job)
