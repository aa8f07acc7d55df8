import os
import signal
import time
from itertools import count
from pathlib import Path

from apps.experiments import monitor
from apps.jobs import child
from apps.jobs.handlers import handler

monitor.CHECKPOINT_INTERVAL_S = 0
if os.environ.get("DRILL_GPU"):
    child._device = lambda: child.Device("A pretended GPU", is_gpu=True)


@handler("wait")
def wait(attempt):
    """Report steadily until the file that its `url` names exists."""
    for step in count():
        attempt.report(0.5, step=step)
        if Path(attempt.job.url).exists():
            break
        time.sleep(0.05)
    with attempt.finishing():
        pass


@handler("hang")
def hang(attempt):
    attempt.report(0, "Hanging")
    time.sleep(600)


@handler("die")
def die(attempt):
    os.kill(os.getpid(), signal.SIGKILL)


@handler("forget")
def forget(attempt):
    """End with no outcome."""
