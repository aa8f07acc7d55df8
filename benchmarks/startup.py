"""Starting the command line and the site, what an idle site costs, and how heavy pages are."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.harness import Result, ocrsite
from tests.site import Site, checked_page, chromium

SETTLE_S, IDLE_S = 15, 10
KILOBYTES = "performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0) / 1000"


def measure() -> Iterator[Result]:
    yield Result(
        "ocrsite --help",
        statistics.median(ocrsite("--help").seconds for _ in range(5)),
        "s",
        at_most=0.3,
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, most in {"first": None, "later": 4}.items():
            started = time.perf_counter()
            with Site(Path(folder, "home")) as site:
                ready_s = time.perf_counter() - started
                yield Result(f"ocrsite serve to /healthz, {name}", ready_s, "s", at_most=most)
                if name == "later":
                    yield from _idle(site)
                    yield from _weights(site)


def _idle(site: Site) -> Iterator[Result]:
    time.sleep(SETTLE_S)
    web = psutil.Process(site.process.pid)
    processes = [web, *web.children(recursive=True)]
    for process in processes:
        process.cpu_percent()
    time.sleep(IDLE_S)
    yield Result("idle: share of one core", sum(each.cpu_percent() for each in processes), "%")
    yield Result("idle: memory", sum(each.memory_full_info().pss for each in processes) / 1e6, "MB")


def _weights(site: Site) -> Iterator[Result]:
    site.add_account("lab")
    with chromium() as browser, checked_page(browser, base_url=site.url) as page:
        page.goto("/sign-in/", wait_until="networkidle")
        yield Result("the first page", page.evaluate(KILOBYTES), "kB")
        site.sign_in(page, "lab")
        page.get_by_role("link", name="MNIST sample").first.click()
        page.get_by_role("link", name="Feature space").click()
        for name in ("the first page with a chart", "that page again"):
            page.wait_for_selector("plot-chart[data-drawn]")
            yield Result(name, page.evaluate(KILOBYTES), "kB")
            page.goto(page.url)
