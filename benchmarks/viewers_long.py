"""500 WebSockets follow a live run while 20 people browse and classify, in both modes.

An event's delay runs from the worker recording it to a viewer having parsed it. The viewers, the
people, the servers and the training all share this machine.
"""

import asyncio
import json
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from pathlib import Path

import httpx
from websockets.asyncio.client import connect

from benchmarks.harness import Result, p95
from tests.installation import MODES, Installation
from tests.photos import saved, scene

TEAM = "crowd"
RESYNC_S = 10
"""As `static/js/socket.js` does, each viewer says this often what it has."""
PAUSE_S = (1, 3)
SHARE_OF_PHOTOS = 0.25
SECTIONS = ("", "datasets/", "experiments/", "models/", "reports/", "classify/")


@dataclass
class Viewer:
    numbers: list[int] = field(default_factory=list)
    delays: list[tuple[float, float]] = field(default_factory=list)
    """When each event was recorded, and how long it then took."""

    async def watch(self, socket_arguments: dict[str, object], job: str, phase_s: float) -> None:
        async with connect(**socket_arguments, open_timeout=60, max_size=None) as socket:

            async def keep_following() -> None:
                wait_s = phase_s
                while True:
                    await socket.send(json.dumps({"follow": {job: len(self.numbers)}}))
                    await asyncio.sleep(wait_s)
                    wait_s = RESYNC_S

            following = asyncio.create_task(keep_following())
            async for text in socket:
                event = json.loads(text)
                # As on a page, a repeat is dropped: a resync can cross an event on its way.
                if event["job"] == job and event["number"] > len(self.numbers):
                    self.numbers.append(event["number"])
                    self.delays.append((event["at"], time.time() - event["at"]))
                    if event["status"] not in ("queued", "running"):
                        break
            following.cancel()


class Crowd:
    def __init__(self, site: Installation) -> None:
        self.site, self.inside = site, site.inside
        self.inside.add_team(TEAM)
        self.inside.add_sample(TEAM)
        site.wait_for_job(*self.inside.train(TEAM, "cnn"))
        site.wait_until_idle()
        self.pages = [*(f"/t/{TEAM}/{each}" for each in SECTIONS), *self.inside.pages(TEAM)]
        self.model, self.photo = self.inside.first_model(TEAM), saved(scene("4071"))
        self.answers: list[httpx.Response] = []
        self._rng = random.Random(0)

    async def measure(self, viewers: int, people: int, duration_s: float) -> list[Result]:
        ports = self.site.ports
        sockets = [self.site.socket_arguments(TEAM, port) for port in ports]
        browsers = [self._browser(ports[each % len(ports)]) for each in range(people)]
        for browser in browsers[: len(ports)]:
            await self._classify(browser)
        [job] = self.inside.train(TEAM, "cnn", epochs=500)
        audience = [Viewer() for _ in range(viewers)]
        async with asyncio.timeout(duration_s + 180), asyncio.TaskGroup() as tasks:
            for number, viewer in enumerate(audience):
                phase_s = self._rng.uniform(1, 1 + RESYNC_S)
                tasks.create_task(viewer.watch(sockets[number % len(ports)], job, phase_s))
                await asyncio.sleep(0.01)
            while not all(viewer.numbers for viewer in audience):
                await asyncio.sleep(0.1)
            start = time.time()
            await asyncio.gather(*(self._browse(each, start + duration_s) for each in browsers))
            await asyncio.to_thread(self.inside.cancel, job)

        every_number = list(range(1, self.inside.job(job)["last_event"] + 1))
        whole = sum(viewer.numbers == every_number for viewer in audience)
        delays = [delay for viewer in audience for at, delay in viewer.delays if at > start]
        waits = [answer.elapsed.total_seconds() for answer in self.answers]
        failed = sum(not answer.is_success for answer in self.answers)
        return [
            Result(
                f"viewers with all {len(every_number)} events in order", whole, "", at_least=viewers
            ),
            Result(
                f"delay of {len(delays):,} deliveries, p95", 1000 * p95(delays), "ms", at_most=150
            ),
            Result(f"{len(waits)} pages and photos, p95", 1000 * p95(waits), "ms"),
            Result("pages and photos that failed", failed, "", at_most=0),
        ]

    def _browser(self, port: int) -> httpx.AsyncClient:
        csrf = "x" * 32
        return httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{port}",
            cookies={"ocrsite_session": self.inside.session(TEAM), "ocrsite_csrf": csrf},
            headers={"X-CSRFToken": csrf},
            follow_redirects=True,
            trust_env=False,
            timeout=60,
        )

    async def _browse(self, browser: httpx.AsyncClient, until: float) -> None:
        async with aclosing(browser):
            while time.time() < until:
                await asyncio.sleep(self._rng.uniform(*PAUSE_S))
                if self._rng.random() < SHARE_OF_PHOTOS:
                    self.answers.append(await self._classify(browser))
                else:
                    self.answers.append(await browser.get(self._rng.choice(self.pages)))

    async def _classify(self, browser: httpx.AsyncClient) -> httpx.Response:
        sent = {"data": {"models": self.model}, "files": {"photo": self.photo}}
        return await browser.post(f"/t/{TEAM}/classify/", **sent)


def measure(viewers: int = 500, people: int = 20, duration_s: float = 40) -> Iterator[Result]:
    for mode, installation in MODES.items():
        with tempfile.TemporaryDirectory() as folder, installation(Path(folder)) as site:
            for result in asyncio.run(Crowd(site).measure(viewers, people, duration_s)):
                yield replace(result, name=f"{mode}: {result.name}")
