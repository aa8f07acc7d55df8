"""A worker's memory over a sweep of 50 runs, and the share of the time that it is at work."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Result
from tests.installation import Installation

TEAM = "sweep"
MB = 2**20


def measure(runs: int = 50) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as site:
        site.inside.add_team(TEAM)
        site.inside.add_sample(TEAM)
        site.wait_until_warm()
        site.wait_until_idle()
        everything = site.worker_processes() | site.child_processes()
        processes = [process for process, queue in everything.items() if queue == "train"]
        api = site.api(TEAM)
        [version] = api.get(f"teams/{TEAM}/datasets").json()["items"]
        recipe = {"name": "cnn", "sweep": {"learning_rate": {"low": 0.001, "high": 0.02}}}
        asked = {"version_id": version["id"], "recipes": [recipe], "samples": runs}
        started = api.post(f"teams/{TEAM}/experiments", json=asked).raise_for_status().json()
        memory = []
        while api.get(f"experiments/{started['id']}").json()["active"]:
            # This raises if a process has been replaced, which would hide a leak.
            memory.append(sum(process.memory_info().rss for process in processes) / MB)
            time.sleep(0.5)
        jobs = site.inside.jobs(kind="run", status="done")

    fifth = len(memory) // 5
    early, late = map(statistics.median, (memory[fifth : 2 * fifth], memory[-fifth:]))
    busy_s = sum((job["finished_at"] - job["started_at"]).total_seconds() for job in jobs)
    whole_s = (jobs[-1]["finished_at"] - jobs[0]["created_at"]).total_seconds()
    yield Result("runs of cnn on the MNIST sample", len(jobs), "", at_least=runs)
    yield Result("the whole sweep", whole_s, "s")
    yield Result("worker busy", 100 * busy_s / whole_s, "%", at_least=90)
    yield Result("worker and child in the second fifth", early, "MB")
    yield Result("worker and child in the last fifth", late, "MB", at_most=round(1.05 * early))
