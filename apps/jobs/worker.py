"""The Celery worker and its one task."""

import warnings

from celery.exceptions import SecurityWarning

from apps.jobs.runner import Runner
from apps.jobs.services import queue_wake
from ocrsite.celery import app


def worker_serve(queue: str) -> int:
    """Work on `queue` until told to stop, and return the exit status."""
    # Celery warns root in case a message is a pickle. Ours are JSON, and have no arguments.
    warnings.simplefilter("ignore", SecurityWarning)
    runner = Runner(queue)

    @app.task(name="job_run_waiting")
    def job_run_waiting() -> None:
        runner.run_waiting()

    # Look at once, both for work that was left waiting and to learn the child's device.
    queue_wake(queue)
    worker = app.Worker(
        hostname=f"{queue}-{runner.worker.pk}@{runner.worker.host}",
        queues=[queue],
        pool="solo",
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    try:
        worker.start()
    finally:
        runner.stop()
    return worker.exitcode or 0
