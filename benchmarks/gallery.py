"""Looking through, editing and exporting MNIST and ten times as many images, over HTTP."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import httpx

from benchmarks.harness import Result, median_s, seconds
from tests.site import Site

ADD_VERSION = """
from django.db import transaction
from apps.datasets.models import TeamDataset
from apps.datasets.versions import version_add, version_store
from apps.teams.models import Team
from benchmarks.health import mnist
dataset = TeamDataset.objects.create(team=Team.objects.get(slug="bench"), name="{times}")
version = version_store(mnist({times}))
with transaction.atomic():
    version_add(version=version, dataset=dataset, user=None).checkup.job.delete()
print(version.get_absolute_url())
"""
QUERIES = ("", "?page=400", "?label=7&split=test&page=5")


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "home")) as site:
        site.add_account("bench")
        client = site.client("bench")
        urls = {times: site.shell(ADD_VERSION.format(times=times)) for times in (1, 10)}
        for times, url in urls.items():
            yield from _use(client, url, f"{70_000 * times:,}")
        # Last, since a health check of each new version then keeps the cores busy.
        for times, url in urls.items():
            saving_s = seconds(lambda url=url: _post(client, f"{url}draft/save/"))
            yield Result(f"saving a relabelled class, {70_000 * times:,}", saving_s, "s")


def _use(client: httpx.Client, url: str, size: str) -> Iterator[Result]:
    def get_s(path: str, repeats: int) -> float:
        return median_s(lambda: client.get(url + path).raise_for_status(), repeats)

    def slowest_page_ms() -> float:
        return 1000 * max(get_s(query, 9) for query in QUERIES)

    yield Result(f"page, {size}", slowest_page_ms(), "ms", at_most=100)
    yield Result(f"plot, {size}", 1000 * get_s("plot/", 3), "ms")
    _post(client, f"{url}draft/pick/?label=1", action="relabel", all="on", name="one")
    yield Result(f"page with a class relabelled, {size}", slowest_page_ms(), "ms", at_most=100)
    for kind in ("npz", "zip"):
        yield Result(f"export as {kind}, {size}", get_s(f"export.{kind}", 1), "s")


def _post(client: httpx.Client, url: str, **data: str) -> None:
    assert client.post(url, data=data).is_redirect
