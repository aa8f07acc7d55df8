"""The process in which a worker runs its jobs.

It is kept warm, so that no job waits for PyTorch to load, and it is apart from the worker, so that
a job can be stopped at once and one that exhausts memory takes nothing else with it.
"""

import multiprocessing
import os
import signal
import threading
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from uuid import UUID

import psutil

from ocrsite.startup import setup_django


@dataclass(frozen=True)
class Device:
    name: str
    is_gpu: bool


class Child:
    """The worker's handle on the process, which starts loading at once."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=[theirs], daemon=True)
        self._process.start()
        theirs.close()
        self.device: Device | None = None

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    @property
    def memory_bytes(self) -> int:
        with suppress(psutil.Error):
            return psutil.Process(self._process.pid).memory_info().rss
        return 0

    def begin(self, job: UUID, attempt: int) -> None:
        self._pipe.send((job, attempt))

    def wait(self, timeout_s: float) -> bool:
        """Whether it has become ready for a job in that time; `EOFError` if it has died."""
        if is_ready := self._pipe.poll(timeout_s):
            self.device = self._pipe.recv()
        return is_ready

    def kill(self) -> int | None:
        """Return the status that it ended with."""
        self._process.kill()
        self._process.join()
        self._pipe.close()
        return self._process.exitcode


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    setup_django()

    import torch
    from django.db import close_old_connections
    from django.utils.module_loading import autodiscover_modules

    from apps.jobs.attempts import Attempt
    from apps.jobs.handlers import attempt_run
    from apps.jobs.models import Job

    autodiscover_modules("work")
    is_gpu = torch.cuda.is_available()
    device = Device(torch.cuda.get_device_name() if is_gpu else "CPU", is_gpu)
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(device)
            pk, attempt = pipe.recv()
            if job := Job.objects.filter(pk=pk, attempt=attempt).first():
                attempt_run(Attempt(job))
            close_old_connections()
            torch.cuda.empty_cache()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
