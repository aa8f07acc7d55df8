"""One try at a job. Every write checks that the job is still this attempt's to write."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from apps.common.files import file_path, file_store, files_release
from apps.jobs.events import job_change
from apps.jobs.models import Job, Worker
from apps.jobs.selectors import job_is_in_the_way, jobs_waiting

logger = logging.getLogger(__name__)

MOST_CRASHES = 4
REPORT_INTERVAL_S = 0.1
# A background job steps aside for others only if it would lose no more work than this.
MOST_WASTED_S = 30


class SupersededError(Exception):
    """The job was cancelled, deleted or queued again."""


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported_at = 0.0
        self._kept_at = time.monotonic()
        self._reached_before = job.fraction

    @classmethod
    def claim(cls, worker: Worker) -> Self | None:
        """Start the next job that `worker` can run, if there is one."""
        queued = Job.objects.filter(status=Job.Status.QUEUED)
        while job := jobs_waiting(worker.queue, has_gpu=worker.has_gpu).first():
            if claimed := job_change(
                queued.filter(attempt=job.attempt),
                job.pk,
                status=Job.Status.RUNNING,
                attempt=job.attempt + 1,
                worker=worker,
                started_at=timezone.now(),
            ):
                return cls(claimed)
        return None

    @property
    def is_current(self) -> bool:
        return self._current().exists()

    def report(self, fraction: float, stage: str = "", **data: Any) -> None:
        """Tell open pages how far the job is; raise `SupersededError` if it should stop.

        Call it as often as is convenient: only reports that carry JSON `data` are all sent.
        """
        now = time.monotonic()
        if data or stage != self.job.stage or now - self._reported_at > REPORT_INTERVAL_S:
            self._reported_at = now
            self._change(data or None, fraction=fraction, stage=stage[:200])
            if fraction < 1 and now - self._kept_at < MOST_WASTED_S and job_is_in_the_way(self.job):
                self.give_back()
                raise SupersededError

    def save_checkpoint(self, content: bytes) -> None:
        """Keep `content` for the next attempt. Getting past a crash also forgives it."""
        names = [self.job.checkpoint.name, file_store(content, ".checkpoint")]
        try:
            is_further = self.job.fraction > self._reached_before
            self._change(checkpoint=names[1], crashes=0 if is_further else self.job.crashes)
            self._kept_at = time.monotonic()
        finally:
            files_release(names)

    def load_checkpoint(self) -> bytes | None:
        name = self.job.checkpoint.name
        return file_path(name).read_bytes() if name else None

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Write the job's outcome in this block: it commits with the job's end or not at all.

        The block holds SQLite's write lock, so compute, and store files, before it.
        """
        with transaction.atomic():
            self._end(Job.Status.DONE, fraction=1, stage="")
            yield

    def fail(self, reason: str) -> None:
        with suppress(SupersededError):
            self._end(Job.Status.FAILED, error=reason)

    def give_back(self) -> None:
        """Queue the job again, through no fault of its own."""
        with suppress(SupersededError):
            self._change(status=Job.Status.QUEUED, worker=None)

    @transaction.atomic
    def crashed(self, cause: str) -> None:
        """Queue the job again, unless it keeps killing the process that runs it."""
        with suppress(SupersededError):
            self._change(crashes=F("crashes") + 1)
            logger.warning("job=%s %s", self.job.pk, cause)
            if self.job.crashes < MOST_CRASHES:
                self.give_back()
            else:
                self.fail(f"{cause} It was tried {MOST_CRASHES} times.")

    def _end(self, status: Job.Status, **changes: object) -> None:
        self._change(None, status=status, finished_at=timezone.now(), **changes)

    def _change(self, data: dict[str, Any] | None = None, **changes: object) -> None:
        job = job_change(self._current(), self.job.pk, data, **changes)
        if job is None:
            raise SupersededError
        self.job = job

    def _current(self) -> QuerySet[Job]:
        return Job.objects.filter(
            pk=self.job.pk, attempt=self.job.attempt, status=Job.Status.RUNNING
        )
