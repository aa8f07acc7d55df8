"""Every page of a team that has 2,000 runs on MNIST, over HTTP from a real server."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import httpx

from benchmarks.harness import Result, p95, seconds
from tests.site import Site

REQUESTS = 40
COMPARING = "compare 20 runs"


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "home")) as site:
        site.add_account("lab")
        pages = json.loads(site.shell("from benchmarks.pages.team import fill; fill()"))
        client = site.client("lab")
        for name, (address, queries) in pages.items():
            get = partial(fetch, client, address)
            first_ms = 1000 * seconds(get)
            yield Result(
                f"{name}, p95 ({queries} queries, first request {first_ms:.0f} ms)",
                1000 * p95([seconds(get) for _ in range(REQUESTS)]),
                "ms",
                at_most=300 if name.startswith(COMPARING) else 100,
            )


def fetch(client: httpx.Client, address: str) -> None:
    client.get(address).raise_for_status()
