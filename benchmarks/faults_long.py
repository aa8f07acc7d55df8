"""`kill -9` at random moments during imports, runs and reports, and then a count of the harm.

It starts installations of its own, and kills only their processes. It needs an idle machine:
beside other work a restarted worker can take longer to load than the script will wait.
"""

import random
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.harness import Result
from tests.glyphs import folder_zip, glyph_dataset
from tests.installation import Installation, TeamInstallation
from tests.site import wait_for

KILLS = 100
TEAM = "storm"
ACTIVE = ("queued", "running")
# Longer than noticing a dead worker, and then running what is queued, could take.
PATIENCE_S = 120


class Storm:
    def __init__(self, site: Installation, seed: int, epochs: int = 25) -> None:
        self.site, self.inside = site, site.inside
        self.kills: Counter[str] = Counter()
        self.asked: dict[str, list[str]] = {"import": [], "run": [], "report": []}
        self.uploads: list[str] = []
        self.retries = 0
        self._rng, self._epochs = random.Random(seed), epochs
        self._content = folder_zip(glyph_dataset(per_class=10 * epochs))
        self.inside.add_team(TEAM)
        # One undisturbed job of each kind gives the outcome that all the others must equal.
        for kind in self.asked:
            site.wait_for_job(self._ask(kind))

    def rage(self, kills: int) -> None:
        kinds = ["child", "worker", "web", *(["broker"] if self.site.broker else [])]
        plan = [kinds[number % len(kinds)] for number in range(kills)]
        self._rng.shuffle(plan)
        calm = threading.Event()
        uploader = threading.Thread(target=self._keep_uploading, args=[self._client(), calm])
        uploader.start()
        try:
            for kind in plan:
                while not self._strike(kind):
                    pass
                self.kills[kind] += 1
                time.sleep(self._rng.uniform(0.1, 1))
        finally:
            calm.set()
            uploader.join()
        self._revive()
        self.site.wait_until_healthy()

    def faults(self) -> dict[str, int]:
        with suppress(AssertionError):
            wait_for(lambda: not self._unfinished(), PATIENCE_S)
        jobs = {str(job["id"]): job for job in self.inside.jobs(team__slug=TEAM)}
        done = [pk for pk, job in jobs.items() if job["status"] == "done"]
        ends = [[e["status"] for e in self.inside.events(pk)].count("done") for pk in done]
        outcomes = self.inside.outcomes(TEAM)
        surplus = [len(outcomes[kind]) - len(asked) for kind, asked in self.asked.items()]
        unlike = sum(each != digests[0] for digests in outcomes.values() for each in digests)
        unknown = set(self.uploads) - {job["url"] for job in jobs.values()}
        failed = sum(job["status"] == "failed" for job in jobs.values())
        return {
            "lost": len(unknown) + failed + sum(max(0, -count) for count in surplus),
            "doubled": sum(count != 1 for count in ends) + sum(max(0, n) for n in surplus),
            "stuck": sum(job["status"] in ACTIVE for job in jobs.values()),
            "damaged": len(self.inside.damaged_files()) + unlike,
        }

    def _strike(self, kind: str) -> bool:
        """False if the victim ended first, as a worker does after its supervisor."""
        queue = self._rng.choice(["train", "quick"])
        victims = wait_for(lambda: self._victims(kind, queue))
        if queue == "quick":
            self._ask("import")
        # An import takes a fraction of a second, and a run several seconds.
        time.sleep(self._rng.uniform(0, 0.4 if queue == "quick" else 3))
        try:
            self._rng.choice(victims).kill()
        except psutil.NoSuchProcess:
            return False
        return True

    def _victims(self, kind: str, queue: str) -> list[psutil.Process]:
        """Nothing until the queue's worker has a child that is warm enough to be at work."""
        self._revive()
        self._unfinished()
        if not self.inside.jobs(team__slug=TEAM, queue="train", status="queued"):
            self._ask(self._rng.choice(["run", "run", "report"]))
        workers = [each for each, serves in self.site.worker_processes().items() if serves == queue]
        ready = {worker["pid"] for worker in self.inside.workers() if worker["device"]}
        if not ready.intersection(worker.pid for worker in workers):
            return []
        if queue == "train" and not self.inside.jobs(worker__pid=workers[0].pid, status="running"):
            return []
        return {
            "worker": workers,
            "child": [
                each for each, serves in self.site.child_processes().items() if serves == queue
            ],
            "web": [web.process for web in self.site.webs],
            "broker": [self.site.broker and self.site.broker.process],
        }[kind]

    def _ask(self, kind: str) -> str:
        if kind == "run":
            [pk] = self.inside.train(TEAM, "cnn", maps=(8, 16), epochs=self._epochs)
        else:
            pk = (
                self.inside.report(TEAM)
                if kind == "report"
                else self.inside.upload(TEAM, self._content)
            )
        self.asked[kind].append(pk)
        return pk

    def _unfinished(self) -> list[dict[str, Any]]:
        """A job that is hit four times running fails, as it should; its user then presses Retry."""
        for job in self.inside.jobs(team__slug=TEAM, error__endswith="times."):
            self.inside.retry(job["id"])
            self.retries += 1
        return self.inside.jobs(team__slug=TEAM, status__in=ACTIVE)

    def _revive(self) -> None:
        """Restart what has died, as systemd or Compose would."""
        for program in self.site.programs:
            if not program.is_running:
                program.start()

    def _client(self) -> httpx.Client:
        self.site.wait_until_healthy()
        return self.site.client(TEAM)

    def _keep_uploading(self, client: httpx.Client, calm: threading.Event) -> None:
        while not calm.wait(2):
            with suppress(httpx.TransportError):
                response = client.post(
                    f"/t/{TEAM}/datasets/upload/", files={"files": self._content}
                )
                if response.is_redirect:
                    self.uploads.append(response.headers["Location"])


def measure() -> Iterator[Result]:
    for mode, installation in {"team": TeamInstallation, "embedded": Installation}.items():
        with tempfile.TemporaryDirectory() as folder, installation(Path(folder)) as site:
            storm = Storm(site, seed=1)
            storm.rage(KILLS)
            faults = storm.faults()
            jobs = site.inside.jobs()
        yield Result(f"{mode}: kills", storm.kills.total(), "", at_least=KILLS)
        yield Result(f"{mode}: jobs", len(jobs), "")
        yield Result(f"{mode}: attempts cut short", sum(job["attempt"] - 1 for job in jobs), "")
        yield Result(f"{mode}: failed after four hits, and retried", storm.retries, "")
        for fault, count in faults.items():
            yield Result(f"{mode}: {fault}", count, "", at_most=0)
