"""The web process's memory during a 2 GB upload, and how early a larger one is cut off.

The server needs three times the upload's size free on the disk of the temporary folder.
"""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.harness import Result
from tests.installation import Installation

MB = 2**20
TEAM = "bulk"


def measure(size_mb: int = 2048) -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder), OCRSITE_MOST_UPLOAD_MB=str(size_mb + 1)) as site,
        Path(folder, "zeros.bin").open("w+b") as file,
        ThreadPoolExecutor(1) as sender,
    ):
        site.inside.add_team(TEAM)
        api = site.api(TEAM)

        def upload(megabytes: int) -> httpx.Response:
            file.truncate(megabytes * MB)
            return api.post(f"teams/{TEAM}/datasets", files={"files": file})

        api.get("recipes").raise_for_status()  # This loads PyTorch, as a server in use has.
        samples = [site.process.memory_info().rss]
        sending = sender.submit(upload, size_mb)
        while not sending.done():
            samples.append(site.process.memory_info().rss)
            time.sleep(0.01)
        took_s = sending.result().raise_for_status().elapsed.total_seconds()
        yield Result("web process before the upload", samples[0] / MB, "MB")
        yield Result(f"its peak during {size_mb:,} MB", max(samples) / MB, "MB", at_most=500)
        yield Result(f"upload of {size_mb:,} MB", took_s, "s")

        refused = upload(2 * size_mb)
        assert refused.status_code == httpx.codes.REQUEST_ENTITY_TOO_LARGE, refused.text
        name = f"sent of {2 * size_mb:,} MB before “{refused.json()['detail']}”"
        yield Result(name, file.tell() / MB, "MB", at_most=64)
