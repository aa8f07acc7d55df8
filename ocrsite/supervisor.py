"""The workers that `ocrsite serve` starts: restarted when they die, and never left behind."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil
from django.db import DatabaseError, connection

logger = logging.getLogger(__name__)

CHECK_INTERVAL_S = 1
STOP_TIMEOUT_S = 10


@contextmanager
def supervised_workers() -> Iterator[None]:
    from apps.jobs.models import Queue

    stopping = threading.Event()
    _forget_dead_workers()
    processes = {queue: _start(queue) for queue in Queue.values}

    def keep_alive() -> None:
        while not stopping.wait(CHECK_INTERVAL_S):
            for queue, process in processes.items():
                if process.poll() is not None:
                    logger.warning(
                        "The %s worker ended (%d); restarting.", queue, process.returncode
                    )
                    _forget_dead_workers()
                    processes[queue] = _start(queue)

    keeper = threading.Thread(target=keep_alive)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()
        for process in processes.values():
            process.terminate()
        for process in psutil.wait_procs(list(processes.values()), STOP_TIMEOUT_S)[1]:
            process.kill()


def stop_with_supervisor() -> None:
    """In a worker: stop when standard input closes, as it does however the supervisor ends."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=wait, daemon=True).start()


def _start(queue: str) -> psutil.Popen:
    command = [sys.executable, "-P", "-m", "ocrsite", "worker", "--queue", queue, "--supervised"]
    # In a group of its own, so that Ctrl-C reaches the supervisor alone and stopping has an order.
    return psutil.Popen(command, stdin=subprocess.PIPE, process_group=0)


def _forget_dead_workers() -> None:
    from apps.jobs.models import Worker
    from apps.jobs.sweeper import workers_forget

    with suppress(DatabaseError):
        here = Worker.objects.filter(host=socket.gethostname())
        workers_forget(here.filter(pid__in=[w.pid for w in here if not psutil.pid_exists(w.pid)]))
    connection.close()
