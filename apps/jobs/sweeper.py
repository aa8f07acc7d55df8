"""Putting right whatever a crash or a lost message left behind. Every web process does it."""

import asyncio
import logging
from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

from channels.db import database_sync_to_async
from django import db
from django.contrib.sessions.backends.db import SessionStore
from django.db.models import QuerySet
from django.utils import timezone

from apps.common.files import files_sweep
from apps.common.local_files import local_files_tidy
from apps.jobs.attempts import Attempt
from apps.jobs.models import Event, Job, Worker
from apps.jobs.selectors import jobs_orphaned, jobs_waiting
from apps.jobs.services import queue_wake
from apps.jobs.signals import tidying

logger = logging.getLogger(__name__)

SWEEP_INTERVAL_S = 3
FIRST_TIDY_S = 60
TIDY_INTERVAL_S = 3600
EVENT_LIFETIME = timedelta(hours=1)
WORKER_LOST = "Its worker stopped answering."


class Sweeper:
    def __init__(self) -> None:
        self._suspects: set[UUID] = set()

    def sweep(self) -> None:
        """Requeue the jobs of dead workers, and wake idle workers that have work waiting.

        A job must be found orphaned twice running: just after the machine has slept, or the
        database has been away, every worker looks dead until its next heartbeat.
        """
        orphans = list(jobs_orphaned())
        for job in orphans:
            if job.pk in self._suspects:
                Attempt(job).crashed(WORKER_LOST)
        self._suspects = {job.pk for job in orphans}
        for worker in Worker.objects.idle():
            if jobs_waiting(worker.queue, has_gpu=worker.has_gpu).exists():
                queue_wake(worker.queue, needs_gpu=worker.has_gpu)


async def sweep_for_ever() -> None:
    await asyncio.gather(
        _repeat(Sweeper().sweep, SWEEP_INTERVAL_S, SWEEP_INTERVAL_S),
        _repeat(tidy, FIRST_TIDY_S, TIDY_INTERVAL_S),
    )


def workers_forget(dead: QuerySet[Worker]) -> None:
    """Spare these workers' jobs, and `/healthz`, the wait for a heartbeat that will not come."""
    for job in Job.objects.filter(status=Job.Status.RUNNING, worker__in=dead):
        Attempt(job).crashed(WORKER_LOST)
    dead.delete()


def tidy() -> None:
    """Forget dead workers, old events and sessions, and files that no row came to name."""
    long_ago = timezone.now() - EVENT_LIFETIME
    Worker.objects.filter(seen_at__lt=long_ago).exclude(jobs__status=Job.Status.RUNNING).delete()
    # A job that can still resume needs its events, which hold the first part of its curves.
    Event.objects.filter(job__finished_at__lt=long_ago, job__checkpoint="").delete()
    SessionStore.clear_expired()
    tidying.send(None)
    local_files_tidy()
    files_sweep()


async def _repeat(chore: Callable[[], None], wait_s: float, interval_s: float) -> None:
    while True:
        await asyncio.sleep(wait_s)
        wait_s = interval_s
        try:
            await database_sync_to_async(chore, thread_sensitive=False)()
        except db.Error as error:
            logger.warning("The %s failed: %s", chore.__name__, error)
        except Exception:
            logger.exception("The %s failed, and will be tried again", chore.__name__)
