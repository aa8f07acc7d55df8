"""From an empty data folder: upload, train, watch, compare, classify."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.glyphs import folder_zip, glyph, glyph_dataset, png
from tests.journeys import steps
from tests.site import Site, checked_page, wait_for

LOSS = "plot-chart[data-measure=loss]"


def test_upload_train_compare_and_classify(tmp_path, browser):
    with Site(tmp_path / "home") as site, checked_page(browser, base_url=site.url) as page:
        steps.make_first_account(page, site, "ada")
        steps.go_to(page, "Experiments")
        page.get_by_role("link", name="Demonstration").click()
        page.get_by_role("button", name="Cancel all").click()
        steps.go_to(page, "Datasets")
        expect(page.locator(".dataset", has_text="MNIST")).to_contain_text("12,000 images")

        steps.import_dataset(page, steps.file("letters.zip", folder_zip(glyph_dataset("AB47", 60))))
        expect(page.get_by_role("navigation", name="Classes")).to_contain_text("B60")
        expect(page.locator("#picker .glyph").first).to_be_visible()

        page.get_by_role("link", name="Train on it").click()
        steps.choose_recipes(
            page, {"logistic": {}, "mlp": {"Hidden layers": 24}, "cnn": {"Epochs": 15}}
        )
        steps.train(page, runs=3)
        steps.wait_for_runs(page, 3)
        assert all(page.locator(LOSS).evaluate("c => c.plot.data.map((t) => t.x.length > 2)"))

        page.get_by_role("link", name="Run", exact=True).click()
        page.wait_for_url("**sort=**")
        expect(page.locator("#runs tbody th")).to_contain_text(["cnn", "logistic", "mlp hidden=24"])
        matrices = page.locator("#results plot-chart")
        expect(matrices).to_have_count(3)
        count = steps.click_cell(matrices.first, "B", "B")
        expect(page.locator("#cell figure")).to_have_count(count)
        page.reload()
        expect(page.locator("#cell").get_by_role("img", name="Output vector")).to_have_count(count)
        page.get_by_role("link", name="Close").click()

        page.get_by_role("link", name="The model of cnn").click()
        page.get_by_role("link", name="Read a photo").click()
        on_paper = 255 - np.pad(glyph("4", np.random.default_rng(9), side_px=120), 60)
        answer = steps.read_photo(page, steps.file("four.png", png(on_paper)))
        expect(answer.locator("[data-text]")).to_have_text("4")
        expect(answer.locator(".top-class").first).to_have_text(re.compile(r"^4.*%"))


def test_a_reload_or_a_dropped_connection_loses_no_point_and_cancel_stops_the_run(page, site):
    def points():
        return page.locator(LOSS).evaluate("chart => chart.plot.data?.[0].x ?? []")

    page.add_init_script(
        "WebSocket = class extends WebSocket { constructor(url) { window.socket = super(url); } };"
    )
    steps.go_to(page, "Experiments")
    page.get_by_role("link", name="New experiment").click()
    steps.choose_recipes(page, {"mlp-pixels": {"Epochs": 1000}})
    steps.train(page, runs=1)
    expect(page.locator("#live-matrix plot-chart[data-drawn]")).to_be_visible()
    expect(page.locator("#unfinished")).to_contain_text(re.compile("(s|min) left"))

    wait_for(lambda: len(points()) >= 3)
    before = points()
    page.reload()
    wait_for(lambda: len(points()) > len(before))
    page.evaluate("socket.close()")
    dropped_at = len(points())
    wait_for(lambda: len(points()) > dropped_at + 2)

    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("heading", name="Not finished")).to_be_visible()
    job = page.locator("#unfinished job-status").get_attribute("data-job")
    sent = f"Event.objects.filter(job='{job}', body__data__point__has_key='loss').count()"
    assert len(points()) == int(site.shell(f"from apps.jobs.models import Event; print({sent})"))
    assert points()[: len(before)] == before
