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
from importlib import import_module
from multiprocessing.connection import Connection
from uuid import UUID

import psutil

from ocrsite.startup import keep_temporary_files_at_home, loading, setup_django


@dataclass(frozen=True)
class Device:
    name: str
    is_gpu: bool


class Child:
    """The worker's handle on the process, which loads once it is started."""

    def __init__(self, queue: str) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, self._theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=[self._theirs, queue], daemon=True)
        self.device: Device | None = None

    def start(self) -> None:
        self._process.start()
        self._theirs.close()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    @property
    def memory_bytes(self) -> int:
        with suppress(psutil.Error):
            if pid := self._process.pid:
                return psutil.Process(pid).memory_info().rss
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
        if self.is_alive:
            self._process.kill()
            self._process.join()
        self._pipe.close()
        return self._process.exitcode


def _serve(pipe: Connection, queue: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    setup_django()
    keep_temporary_files_at_home()
    with loading():
        import torch
        from django.db import close_old_connections
        from django.utils.module_loading import autodiscover_modules

        from apps.jobs.handlers import job_run
        from apps.jobs.models import Queue
        from ocrsite.ml.families import FAMILIES

        autodiscover_modules("work")
    device = _device()
    if queue == Queue.TRAIN:
        os.nice(10)  # Pages, and a browser on the same machine, go first.
    families = FAMILIES.values() if queue == Queue.TRAIN else ()
    unloaded = [module for family in families for module in family.lazy_imports]
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(device)
            # What only some runs need is loaded while there is nothing else to do.
            while unloaded and not pipe.poll(1):
                with loading():
                    import_module(unloaded.pop())
            job_run(*pipe.recv())
            close_old_connections()
            torch.cuda.empty_cache()


def _device() -> Device:
    import torch

    if not torch.cuda.is_available():
        return Device("CPU", is_gpu=False)
    card = torch.cuda.get_device_properties()
    return Device(f"{card.name}, {card.total_memory / 2**30:.0f} GB", is_gpu=True)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
