"""Keeping a benchmark's own memory out of what it measures."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context


def small_process() -> ProcessPoolExecutor:
    """Linux starts a program's peak memory at its parent's, which a fork server keeps small."""
    return ProcessPoolExecutor(1, get_context("forkserver"))
