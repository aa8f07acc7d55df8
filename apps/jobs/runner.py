"""A worker process: it claims jobs, watches the child that runs them, and shows it is alive."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil
from django import db
from django.db.models.functions import Now

from apps.common.local_files import local_files_tidy
from apps.jobs.attempts import Attempt
from apps.jobs.child import Child
from apps.jobs.models import Job, Worker

logger = logging.getLogger(__name__)

HEARTBEAT_INTERVAL_S = 2
TIDY_INTERVAL_S = 600
WATCH_INTERVAL_S = 0.25
RETRY_INTERVAL_S = 1
# A cancelled job mostly stops by itself at its next report, which keeps the child warm.
GRACE_S = 2
NO_OUTCOME = "Its outcome could not be saved."


class Runner:
    def __init__(self, queue: str, is_stopping: Callable[[], bool]) -> None:
        self.worker = Worker(
            host=socket.gethostname(),
            pid=os.getpid(),
            queue=queue,
            machine_memory_bytes=psutil.virtual_memory().total,
        )
        self.child = Child(queue)
        self._is_stopping = is_stopping
        self._cause = NO_OUTCOME
        self._stopped = threading.Event()
        self._heart = threading.Thread(
            target=self._repeat, args=[self._beat, HEARTBEAT_INTERVAL_S], daemon=True
        )

    def start(self) -> None:
        """Join the workers, and return once the child is warm and has found its device."""
        self._persist(self._beat)
        self._heart.start()
        self._persist(self._find_device)
        tidying = [local_files_tidy, TIDY_INTERVAL_S]
        threading.Thread(target=self._repeat, args=tidying, daemon=True).start()

    def run_waiting(self) -> None:
        """Run jobs until none is left for this worker, or it is told to stop."""
        self._persist(self._run_waiting)

    def stop(self) -> None:
        self._stopped.set()
        self.child.kill()
        if self._heart.is_alive():
            self._heart.join()
        # Without the database, the sweeper does this once the heartbeat has been missed.
        with suppress(db.Error):
            if self.worker.pk:
                for attempt in self._held():
                    attempt.give_back()
                self.worker.delete()

    def _persist(self, step: Callable[[], None]) -> None:
        """Try until it works: a database that is away must leave no job stuck with this worker."""
        while not self._is_stopping():
            try:
                step()
                return
            except db.Error as error:
                logger.warning("The database failed: %s", error)
            except EOFError, ConnectionError:
                logger.warning("The worker's child ended (%s) as it loaded.", self._replace_child())
            finally:
                db.close_old_connections()
            time.sleep(RETRY_INTERVAL_S)

    def _find_device(self) -> None:
        if self._warm_up() and (device := self.child.device):
            self.worker.device, self.worker.has_gpu = device.name, device.is_gpu
            self._beat()

    def _run_waiting(self) -> None:
        while not self._is_stopping():
            for abandoned in self._held():
                abandoned.crashed(self._cause)
            self._cause = NO_OUTCOME
            if not (self._warm_up() and (attempt := Attempt.claim(self.worker))):
                return
            self._watch(attempt)

    def _held(self) -> list[Attempt]:
        return [Attempt(job) for job in self.worker.jobs.filter(status=Job.Status.RUNNING)]

    def _warm_up(self) -> bool:
        """Wait for a child that is ready; false if the worker is stopping."""
        if not self.child.is_alive:
            self._replace_child()
        while not self._is_stopping() and not self.child.device:
            self.child.wait(WATCH_INTERVAL_S)
        return not self._is_stopping()

    def _watch(self, attempt: Attempt) -> None:
        """Return when the child is free again, or the worker is stopping."""
        try:
            self.child.begin(attempt.job.pk, attempt.job.attempt)
            while not self._is_stopping() and not self.child.wait(WATCH_INTERVAL_S):
                if self._is_superseded(attempt):
                    if not self.child.wait(GRACE_S):
                        self._replace_child()
                    return
        except EOFError, ConnectionError:
            self._cause = _death(self._replace_child())

    def _is_superseded(self, attempt: Attempt) -> bool:
        # A database that is away for a moment is no reason to throw a long run away.
        with suppress(db.Error):
            return not attempt.is_current
        db.close_old_connections()
        return False

    def _replace_child(self) -> int | None:
        status = self.child.kill()
        self.child = Child(self.worker.queue)
        self.child.start()
        return status

    def _beat(self) -> None:
        """Saving also brings back a row that the sweeper removed while this process was stalled."""
        self.worker.seen_at, self.worker.memory_bytes = Now(), self.child.memory_bytes
        self.worker.save()

    def _repeat(self, chore: Callable[[], None], interval_s: float) -> None:
        while not self._stopped.wait(interval_s):
            try:
                chore()
            except (db.Error, OSError) as error:
                logger.warning("%s failed: %s", chore.__name__, error)
            db.close_old_connections()


def _death(status: int | None) -> str:
    if status == -signal.SIGKILL:
        return "Its process was killed, most likely for lack of memory."
    cause = signal.strsignal(-status) if status and status < 0 else f"status {status}"
    return f"Its process crashed ({cause})."
