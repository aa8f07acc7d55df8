from django.db.models import Count, F, OuterRef, QuerySet, Subquery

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


def job_wait(job: Job) -> str:
    """Why a queued job has not started, in words."""
    workers = Worker.objects.alive().filter(queue=job.queue)
    if not workers.exists():
        return f"No worker is there to take it. It starts once one serves the {job.queue} queue."
    if job.needs_gpu and not workers.filter(has_gpu=True).exists():
        return "It asks for a GPU, and no worker has one."
    return f"Number {job_place(job)} in the queue."


def job_place(job: Job) -> int:
    """About where a queued job stands: after its team's earlier ones, and others' turns between."""
    waiting = Job.objects.filter(queue=job.queue, status=Job.Status.QUEUED)
    sooner = waiting.filter(background=False).count() if job.background else 0
    peers = waiting.filter(background=job.background)
    ours = peers.filter(team=job.team_id, created_at__lt=job.created_at).count()
    theirs = peers.exclude(team=job.team_id).values("team").annotate(count=Count("pk"))
    return 1 + sooner + ours + sum(min(team["count"], ours + 1) for team in theirs)


def queues_unserved() -> list[str]:
    """A worker is up once it knows its device: a message has reached it, and its child is warm."""
    served = set(Worker.objects.alive().exclude(device="").values_list("queue", flat=True))
    return [queue for queue in Queue.values if queue not in served]
