from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from ninja import Field, Schema
from ninja.pagination import RouterPaginated

from apps.api.access import Request, find, find_team
from apps.api.outputs import JobOut, Linked
from apps.api.paging import LARGEST_NUMBER
from apps.jobs import services
from apps.jobs.models import Event, Job
from apps.jobs.selectors import job_wait

router = RouterPaginated(tags=["Jobs"])


class JobDetail(Linked, JobOut):
    waiting: str = Field(description="Why a queued job has not started.")

    @staticmethod
    def resolve_waiting(job: Job) -> str:
        return job_wait(job) if job.status == Job.Status.QUEUED else ""


class EventOut(Schema):
    number: int = Field(description="From 1, without gaps.")
    at: float = Field(description="Seconds since 1970.")
    status: Job.Status
    fraction: float
    stage: str
    data: dict[str, Any] | None = Field(description="For a run, a `point` of its curves and more.")


@router.get("/teams/{team}/jobs", response=list[JobOut], summary="List jobs")
def job_list(request: Request, team: str, status: Job.Status | None = None) -> QuerySet[Job]:
    jobs = Job.objects.filter(team=find_team(request, team)).order_by("-created_at")
    return jobs.filter(status=status) if status else jobs


@router.get("/jobs/{id}", response=JobDetail, summary="Follow a job")
def job_detail(request: Request, id: UUID) -> Job:
    return find(request, Job, id)


@router.get("/jobs/{id}/events", response=list[EventOut], summary="List its events")
def job_events(
    request: Request, id: UUID, after: Annotated[int, Field(ge=0, le=LARGEST_NUMBER)] = 0
) -> QuerySet[Event, dict[str, Any]]:
    """Those numbered above `after`, in order. They are kept for an hour after the job ends."""
    events = find(request, Job, id).events.filter(number__gt=after)
    return events.order_by("number").values_list("body", flat=True)


@router.post("/jobs/{id}/cancel", response=JobDetail, summary="Cancel a job")
def job_cancel(request: Request, id: UUID) -> Job:
    """One that has ended stays as it ended."""
    job = find(request, Job, id)
    services.job_cancel(job=job, user=request.user)
    return job


@router.post("/jobs/{id}/retry", response=JobDetail, summary="Retry a failed or cancelled job")
def job_retry(request: Request, id: UUID) -> Job:
    job = find(request, Job, id)
    services.job_retry(job=job, user=request.user)
    return job
