from datetime import timedelta
from typing import Any, Self

from django.db import models
from django.db.models.functions import Now

from apps.teams.models import TeamOwned

SILENCE_OF_A_DEAD_WORKER = timedelta(seconds=15)


class Queue(models.TextChoices):
    TRAIN = "train"
    """Runs and reports, on the GPU where there is one."""
    QUICK = "quick"
    """Imports and batches, which should never wait behind training."""


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        # The database's clock judges, since the workers' machines may each keep their own time.
        return self.filter(seen_at__gt=Now() - SILENCE_OF_A_DEAD_WORKER)

    def idle(self) -> Self:
        return self.alive().exclude(jobs__status=Job.Status.RUNNING)


class Worker(models.Model):
    """A worker process's heartbeat. A restarted worker is a new row."""

    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    queue = models.CharField(max_length=10, choices=Queue)
    device = models.CharField(max_length=100, blank=True)
    has_gpu = models.BooleanField(default=False)
    memory_bytes = models.PositiveBigIntegerField(default=0)
    machine_memory_bytes = models.PositiveBigIntegerField(default=0, db_default=0)
    seen_at = models.DateTimeField(db_default=Now())

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.queue} on {self.host} ({self.pid})"


class Job(TeamOwned):
    """Any work done by a worker: an import, a run, a report, a batch. This row is the truth."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (Status.QUEUED, Status.RUNNING)

    kind = models.CharField(max_length=40)
    title = models.CharField(max_length=300)
    url = models.CharField(max_length=300, help_text="The page that shows the job's outcome.")
    queue = models.CharField(max_length=10, choices=Queue)
    background = models.BooleanField(default=False, help_text="Wait for all other work.")
    needs_gpu = models.BooleanField(default=False)

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True, related_name="jobs")
    checkpoint = models.FileField(blank=True)
    fraction = models.FloatField(default=0)
    stage = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    last_event = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["status", "queue"]),
            models.Index(fields=["team", "queue", "-started_at"]),
            models.Index(fields=["team", "-created_at"]),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return self.url

    @property
    def is_active(self) -> bool:
        return self.status in self.ACTIVE

    @property
    def can_retry(self) -> bool:
        return self.status in (self.Status.FAILED, self.Status.CANCELLED)


class Event(models.Model):
    """A change in a job, kept for a while so that a page that was away can catch up.

    A job's events are numbered from 1 without gaps, which is how a listener knows it has them all.
    """

    job = models.ForeignKey(Job, models.CASCADE, related_name="events")
    number = models.PositiveIntegerField()
    body: models.JSONField[dict[str, Any]] = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("job", "number", name="one_event_a_number")]

    def __str__(self) -> str:
        return f"{self.job_id} #{self.number}"
