"""The main endpoints of the REST API, over HTTP, on a small input and on one ten times as large."""

import tempfile
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from benchmarks.harness import Result, median_s, real_data
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.readers import read_dataset
from tests.glyphs import folder_zip
from tests.installation import Installation
from tests.photos import saved, scene

REPEATS = 15


class Script:
    """One team's calls. All that it sends, and all that its team has, grows with `scale`."""

    def __init__(self, site: Installation, scale: int) -> None:
        self.site, self.scale, self.team = site, scale, f"times{scale}"
        site.inside.add_team(self.team)
        self.client = site.api(self.team)

    def measure(self, mnist: Dataset) -> Iterator[Result]:
        images = 1000 * self.scale
        version = yield from self._upload(mnist.take(np.arange(images)))
        knn = {"version_id": version, "recipes": [{"name": "knn"}]}
        experiment = self._queue("experiments", json=knn)[0]
        [run] = self._call("GET", f"experiments/{experiment['id']}/runs").json()["items"]
        model = f"models/{run['model_id']}"
        yield self._timed(f"metrics of {run['tested']:,} test images", f"runs/{run['id']}/metrics")
        yield self._timed(
            f"download a model of {run['size_bytes'] / 2**20:.1f} MB", f"{model}/file"
        )

        photos = [("photos", saved(scene("4071", seed=n))) for n in range(2 * self.scale)]
        yield self._timed(f"classify {len(photos)} photos", f"{model}/classify", files=photos)

        asked = {"version_id": version, "model_ids": [run["model_id"]], "preset": "protocol"}
        report, answer_s = self._queue("reports", json=asked)
        yield Result(f"request a report on {run['tested']:,} images", 1000 * answer_s, "ms")
        yield self._timed(
            f"its results ({run['tested']:,} images)", f"reports/{report['id']}/results"
        )

        yield self._start(knn, runs=20 * self.scale)
        self.site.inside.copy_first_run(self.team, 180 * self.scale)
        for kind in ("runs", "experiments", "models", "jobs"):
            path = f"teams/{self.team}/{kind}"
            name = f"a page of {kind}, among {200 * self.scale:,} runs"
            yield self._timed(name, path, at_most=100)
        name = f"follow a job, among {200 * self.scale:,} runs"
        yield self._timed(name, f"jobs/{run['job']['id']}", at_most=100)

    def _upload(self, data: Dataset) -> Generator[Result, None, str]:
        files = {"files": ("digits.zip", folder_zip(data))}
        queued, answer_s = self._queue("datasets", files=files)
        done = self._call("GET", f"imports/{queued['id']}").json()
        job = self.site.inside.job(done["job"]["id"])
        yield Result(f"upload {len(data):,} PNG files in a zip", 1000 * answer_s, "ms")
        took_s = (job["finished_at"] - job["created_at"]).total_seconds()
        yield Result(f"from upload to a dataset of {len(data):,}", took_s, "s")
        return done["version"]["id"]

    def _start(self, asked: dict[str, Any], runs: int) -> Result:
        """The runs ask for a GPU and are then cancelled, so that none is trained meanwhile."""
        sweep = asked | {"seeds": 20, "sizes": [*range(5, 5 + runs // 20)], "needs_gpu": True}
        response = self._call("POST", f"teams/{self.team}/experiments", json=sweep)
        experiment, took_s = response.json(), response.elapsed.total_seconds()
        self._call("POST", f"experiments/{experiment['id']}/cancel")
        return Result(f"start {experiment['runs']} runs", 1000 * took_s, "ms")

    def _queue(self, kind: str, **sent: Any) -> tuple[dict[str, Any], float]:
        """Wait for the work to be done; give the answer, and how long that alone took."""
        response = self._call("POST", f"teams/{self.team}/{kind}", **sent)
        self.site.wait_until_idle()
        return response.json(), response.elapsed.total_seconds()

    def _timed(self, name: str, path: str, at_most: float | None = None, **sent: Any) -> Result:
        call = partial(self._call, "POST" if sent else "GET", path, **sent)
        return Result(name, 1000 * median_s(call, 5 if sent else REPEATS), "ms", at_most=at_most)

    def _call(self, method: str, path: str, **sent: Any) -> httpx.Response:
        response = self.client.request(method, path, **sent)
        assert response.is_success, response.text
        return response


def measure() -> Iterator[Result]:
    mnist = read_dataset([real_data() / "mnist"]).dataset
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as site:
        site.wait_until_warm()
        for scale in (1, 10):
            yield from Script(site, scale).measure(mnist)
