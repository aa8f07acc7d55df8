"""Putting right whatever a crash or a lost message left behind. Every web process does it."""

import asyncio
import logging
from collections.abc import Callable
from datetime import timedelta

from channels.db import database_sync_to_async
from django.core.management import call_command
from django.utils import timezone

from apps.common.files import files_sweep
from apps.jobs.attempts import Attempt
from apps.jobs.models import Event, Job, Worker
from apps.jobs.selectors import jobs_waiting
from apps.jobs.services import queue_wake

logger = logging.getLogger(__name__)

SWEEP_INTERVAL_S = 3
TIDY_INTERVAL_S = 3600
EVENT_LIFETIME = timedelta(hours=1)


async def sweep_for_ever() -> None:
    await asyncio.gather(_repeat(sweep, SWEEP_INTERVAL_S), _repeat(tidy, TIDY_INTERVAL_S))


def sweep() -> None:
    """Requeue the jobs of dead workers, and wake idle workers that have work waiting."""
    alive = Worker.objects.alive()
    for job in Job.objects.filter(status=Job.Status.RUNNING).exclude(worker__in=alive):
        Attempt(job).crashed("Its worker stopped answering.")
    for worker in alive.exclude(jobs__status=Job.Status.RUNNING):
        if not worker.device or jobs_waiting(worker.queue, has_gpu=worker.has_gpu).exists():
            queue_wake(worker.queue)


def tidy() -> None:
    """Forget dead workers, old events and sessions, and files that no row came to name."""
    Worker.objects.exclude(pk__in=Worker.objects.alive()).delete()
    Event.objects.filter(job__finished_at__lt=timezone.now() - EVENT_LIFETIME).delete()
    call_command("clearsessions")
    files_sweep()


async def _repeat(chore: Callable[[], None], interval_s: float) -> None:
    while True:
        # Waiting first gives workers time to show a heartbeat after everything was down.
        await asyncio.sleep(min(interval_s, 60))
        try:
            await database_sync_to_async(chore, thread_sensitive=False)()
        except Exception:
            logger.exception("The %s failed, and will be tried again", chore.__name__)
        await asyncio.sleep(max(0, interval_s - 60))
