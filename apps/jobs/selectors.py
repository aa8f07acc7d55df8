from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, zip_longest
from operator import attrgetter

from django.db.models import F, OuterRef, QuerySet, Subquery

from apps.jobs.models import Job, Queue, Worker


def jobs_waiting(queue: str, *, has_gpu: bool) -> QuerySet[Job]:
    """What such a worker could run, next job first: that of the team that has waited longest."""
    started = Job.objects.filter(team=OuterRef("team"), queue=queue, started_at__isnull=False)
    waiting = Job.objects.filter(queue=queue, status=Job.Status.QUEUED)
    return (
        (waiting if has_gpu else waiting.filter(needs_gpu=False))
        .alias(last_turn=Subquery(started.order_by("-started_at").values("started_at")[:1]))
        .order_by("background", F("last_turn").asc(nulls_first=True), "created_at")
    )


def jobs_orphaned() -> QuerySet[Job]:
    return Job.objects.filter(status=Job.Status.RUNNING).exclude(worker__in=Worker.objects.alive())


def job_is_in_the_way(job: Job) -> bool:
    """Whether a running background job holds up one that somebody is waiting for."""
    if not (job.background and job.worker):
        return False
    waiting = jobs_waiting(job.queue, has_gpu=job.worker.has_gpu).filter(background=False)
    return waiting.exists() and not Worker.objects.idle().filter(queue=job.queue).exists()


def jobs_in_turn(queue: str) -> list[Job]:
    """The queued jobs that some worker can run, in the order in which the teams' turns come."""
    waiting = jobs_waiting(queue, has_gpu=queue_has_gpu(queue)).only("team", "background")
    ordered: list[Job] = []
    for _, jobs in groupby(waiting, attrgetter("background")):
        by_team = defaultdict(list)
        for job in jobs:
            by_team[job.team_id].append(job)
        ordered += (job for turns in zip_longest(*by_team.values()) for job in turns if job)
    return ordered


def job_wait(job: Job) -> str:
    return job_waits([job])[job]


def job_waits(jobs: Sequence[Job]) -> dict[Job, str]:
    """Why each of these queued jobs has not started, in words."""
    unserved = queues_unserved()
    places = {
        job: place
        for queue in {job.queue for job in jobs}
        for place, job in enumerate(jobs_in_turn(queue), 1)
    }

    def wait(job: Job) -> str:
        if job.queue in unserved:
            return f"No worker is there to take it. Start one for the {job.queue} queue."
        if job in places:
            return f"Number {places[job]} in the queue."
        return "It asks for a GPU, and no worker has one." if job.needs_gpu else ""

    return {job: wait(job) for job in jobs}


def workers_with_jobs() -> list[tuple[Worker, Job | None]]:
    running = {job.worker_id: job for job in Job.objects.filter(status=Job.Status.RUNNING)}
    workers = Worker.objects.alive().order_by("-queue", "host", "pid")
    return [(worker, running.get(worker.pk)) for worker in workers]


def queue_has_gpu(queue: str) -> bool:
    return Worker.objects.alive().filter(queue=queue, has_gpu=True).exists()


def queues_unserved() -> list[str]:
    served = set(Worker.objects.alive().values_list("queue", flat=True))
    return [queue for queue in Queue.values if queue not in served]
