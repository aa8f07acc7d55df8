"""A worker process: it claims jobs, watches the child that runs them, and shows it is alive."""

import logging
import os
import socket
import threading
from contextlib import suppress

from celery.worker import state
from django.db import DatabaseError, close_old_connections
from django.db.models.functions import Now

from apps.jobs.attempts import Attempt
from apps.jobs.child import Child
from apps.jobs.models import Worker

logger = logging.getLogger(__name__)

HEARTBEAT_INTERVAL_S = 3
WATCH_INTERVAL_S = 0.25
# A cancelled job mostly stops by itself at its next report, which keeps the child warm.
GRACE_S = 1


class Runner:
    def __init__(self, queue: str) -> None:
        self.child = Child()
        self.worker = Worker.objects.create(host=socket.gethostname(), pid=os.getpid(), queue=queue)
        self._heart = threading.Thread(target=self._beat_for_ever, daemon=True)
        self._stopped = threading.Event()
        self._heart.start()

    def run_waiting(self) -> None:
        """Run jobs until none is left for this worker, or it is told to stop."""
        try:
            while self._warm_up() and (attempt := Attempt.claim(self.worker)):
                self._watch(attempt)
        finally:
            close_old_connections()

    def stop(self) -> None:
        self._stopped.set()
        self._heart.join()
        self.child.kill()
        self.worker.delete()

    def _warm_up(self) -> bool:
        """Wait for a child that is ready; false if the worker is stopping."""
        if not self.child.is_alive:
            self._replace_child()
        while not _is_stopping() and not self.child.device:
            self.child.wait(WATCH_INTERVAL_S)
        if (device := self.child.device) and device.name != self.worker.device:
            self.worker.device, self.worker.has_gpu = device.name, device.is_gpu
            self._beat()
        return not _is_stopping()

    def _watch(self, attempt: Attempt) -> None:
        try:
            self.child.begin(attempt.job.pk, attempt.job.attempt)
            while not self.child.wait(WATCH_INTERVAL_S):
                if _is_stopping():
                    self.child.kill()
                    attempt.give_back()
                    return
                if self._is_superseded(attempt):
                    if not self.child.wait(GRACE_S):
                        self._replace_child()
                    return
        except (EOFError, ConnectionError):
            status = self._replace_child()
            attempt.crashed(f"Its process died (status {status}), most likely for lack of memory.")

    def _is_superseded(self, attempt: Attempt) -> bool:
        # A database that is away for a moment is no reason to throw a long run away.
        with suppress(DatabaseError):
            return not attempt.is_current
        close_old_connections()
        return False

    def _replace_child(self) -> int | None:
        status = self.child.kill()
        self.child = Child()
        return status

    def _beat_for_ever(self) -> None:
        while not self._stopped.wait(HEARTBEAT_INTERVAL_S):
            try:
                self._beat()
            except DatabaseError as error:
                logger.warning("Could not write the heartbeat: %s", error)
            close_old_connections()

    def _beat(self) -> None:
        """Saving also brings back a row that the sweeper removed while this process was stalled."""
        self.worker.seen_at, self.worker.memory_bytes = Now(), self.child.memory_bytes
        self.worker.save()


def _is_stopping() -> bool:
    return state.should_stop is not None or state.should_terminate is not None
