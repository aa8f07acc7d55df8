"""How soon Chromium shows a run's progress, and what training costs while it does."""

import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.harness import Result, p95, real_data, seconds
from tests.installation import Installation
from tests.journeys import steps
from tests.site import checked_page, chromium, wait_for

HAS_A_POINT = "() => document.querySelector('[data-measure=loss] .scatterlayer path')"
TRAINING_SECONDS = """
from apps.experiments.models import Run
print(list(Run.objects.values_list("train_seconds", flat=True)))
"""
RECORD_DELAYS = """
window.delays = [];
WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    let opened;
    this.addEventListener("open", () => (opened = Date.now()));
    this.addEventListener("message", ({ data }) => {
      const sent = 1000 * JSON.parse(data).at;
      if (sent > opened) delays.push(Date.now() - sent);
    });
  }
};
"""


def measure() -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder)) as site,
        chromium() as browser,
        checked_page(browser, base_url=site.url) as page,
    ):
        site.inside.add_team("lab")
        site.sign_in(page, "lab")
        page.add_init_script(RECORD_DELAYS)
        steps.import_dataset(page, sorted((real_data() / "mnist").iterdir()))
        gallery = page.url
        wait_for(lambda: not site.inside.jobs(status__in=["queued", "running"]))
        runs = [_train(page, gallery) for _ in range(3)]
        trained = json.loads(site.shell(TRAINING_SECONDS))
    firsts, delays = zip(*runs, strict=True)
    yield Result("Train to the first point, a browser's first chart", firsts[0], "s", at_most=1.5)
    yield Result("Train to the first point, later", max(firsts[1:]), "s", at_most=1.5)
    every = [delay for run in delays for delay in run]
    yield Result(f"worker to browser, p95 of {len(every)}", p95(every), "ms", at_most=100)
    yield Result("cnn on MNIST with its page open", statistics.mean(trained), "s")


def _train(page: Page, gallery: str) -> tuple[float, list[float]]:
    """The seconds until the default run's first point is drawn, and each event's delay in ms."""
    page.goto(gallery)
    page.get_by_role("link", name="Train on it").click()
    time.sleep(2)  # A user reads the form.

    def press_and_watch() -> None:
        steps.train(page, runs=1)
        page.wait_for_function(HAS_A_POINT, polling=20)

    first_s = seconds(press_and_watch)
    # Playwright's own waiting would take the processor from the run.
    page.evaluate("new Promise((ended) => document.addEventListener('job-ended', ended))")
    return first_s, page.evaluate("delays")
