"""The Celery worker and its one task."""

import warnings
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import worker_ready
from celery.worker import state

from apps.jobs.runner import Runner
from apps.jobs.services import broker_queue
from ocrsite.celery import app


def worker_serve(queue: str) -> int:
    """Work on `queue` until told to stop, and return the exit status."""
    # Celery warns root in case a message is a pickle. Ours are JSON, and have no arguments.
    warnings.simplefilter("ignore", SecurityWarning)
    runner = Runner(queue, _is_stopping)

    @app.task(name="job_run_waiting")
    def job_run_waiting() -> None:
        runner.run_waiting()

    @worker_ready.connect
    def start(sender: Any, **signal: object) -> None:
        runner.start()
        if runner.worker.has_gpu:
            sender.add_task_queue(broker_queue(queue, needs_gpu=True))
        runner.run_waiting()

    try:
        worker = app.Worker(
            hostname=f"{queue}-{runner.worker.pid}@{runner.worker.host}",
            queues=[queue],
            pool="solo",
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        worker.start()
    finally:
        runner.stop()
    return worker.exitcode or 0


def _is_stopping() -> bool:
    return state.should_stop is not None or state.should_terminate is not None
