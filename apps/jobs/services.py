"""What users do with jobs: queue them, cancel them, and try them again."""

import logging
from functools import partial

from django.db import transaction
from django.utils import timezone

from apps.common.errors import ConflictError
from apps.jobs.events import event_add, job_change
from apps.jobs.models import Job, Queue
from apps.teams.access import require_role
from apps.teams.models import Role, Team, User

logger = logging.getLogger(__name__)


@transaction.atomic
def job_enqueue(
    *,
    team: Team,
    user: User | None,
    kind: str,
    queue: Queue,
    title: str,
    url: str,
    background: bool = False,
    needs_gpu: bool = False,
) -> Job:
    """Queue work for the `@handler(kind)`. No worker sees it until the transaction commits."""
    job = Job.objects.create(
        team=team,
        created_by=user,
        kind=kind,
        queue=queue,
        title=title[:300],
        url=url,
        background=background,
        needs_gpu=needs_gpu,
        last_event=1,
    )
    event_add(job, is_news=True)
    transaction.on_commit(partial(queue_wake, queue, needs_gpu=needs_gpu))
    return job


def job_cancel(*, job: Job, user: User) -> None:
    """Stop the job; one that has just ended stays as it ended."""
    require_role(user=user, team=job.team, at_least=Role.MEMBER)
    active = Job.objects.filter(status__in=Job.ACTIVE)
    job_change(active, job.pk, status=Job.Status.CANCELLED, finished_at=timezone.now())
    job.refresh_from_db()


@transaction.atomic
def job_retry(*, job: Job, user: User) -> None:
    require_role(user=user, team=job.team, at_least=Role.MEMBER)
    stopped = Job.objects.filter(status__in=[Job.Status.FAILED, Job.Status.CANCELLED])
    afresh = {"error": "", "stage": "", "fraction": 0, "crashes": 0, "finished_at": None}
    if not job_change(stopped, job.pk, None, status=Job.Status.QUEUED, **afresh):
        raise ConflictError(
            "Only a failed or cancelled job can be retried. Reload to see its status."
        )
    transaction.on_commit(partial(queue_wake, job.queue, needs_gpu=job.needs_gpu))
    job.refresh_from_db()


def broker_queue(queue: str, *, needs_gpu: bool) -> str:
    """Work for a GPU is announced apart, so that no worker without one swallows the message."""
    return f"{queue}.gpu" if needs_gpu else str(queue)


def queue_wake(queue: str, *, needs_gpu: bool = False) -> None:
    """Tell a worker to look for work. If the broker is down, the sweeper tells it later."""
    from ocrsite.celery import app  # A process that queues nothing starts faster without Celery.

    try:
        app.send_task("job_run_waiting", queue=broker_queue(queue, needs_gpu=needs_gpu))
    except Exception as error:
        logger.warning("Could not reach the broker: %s", error)
