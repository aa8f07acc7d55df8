"""What every benchmark shares. A module here has `measure()`, which yields `Result`s."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path


@dataclass(frozen=True)
class Result:
    """A figure, with the most or the least that it should be, and a peer's from the same run."""

    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    peer: str = ""

    @property
    def shortfall(self) -> float:
        """Above 1 where the target is missed."""
        if self.at_most is not None:
            return self.value / max(self.at_most, 1e-9)
        return (self.at_least or 0) / max(self.value, 1e-9)


def real_data() -> Path:
    folder = Path(os.environ.get("OCRSITE_TEST_DATA", "none"))
    if not folder.is_dir():
        sys.exit("Set OCRSITE_TEST_DATA to the folder of real data; docs/benchmarks.md lists it.")
    return folder


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median_s(action: Callable[[], object], repeats: int = 5) -> float:
    return statistics.median(seconds(action) for _ in range(repeats))


def p95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    peak_mb: float


def in_small_process[T](function: Callable[..., T], *arguments: object) -> T:
    """Linux starts a program's peak memory at its parent's, which a fork server keeps small."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        return process.submit(function, *arguments).result()


def ocrsite(*arguments: object) -> Finished:
    """Run the command line as a user would."""
    return in_small_process(_run, [sys.executable, "-m", "ocrsite", *map(str, arguments)])


def _run(command: list[str]) -> Finished:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return Finished(output, time.perf_counter() - started, usage.ru_maxrss / 1024)
