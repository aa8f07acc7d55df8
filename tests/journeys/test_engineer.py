"""An engineer finds two classes of one shape, merges them, picks a model and calls it."""

from dataclasses import replace

import httpx
import numpy as np
import onnxruntime
from playwright.sync_api import expect

from tests.glyphs import folder_zip, glyph, glyph_dataset, png
from tests.journeys import steps

ARCHITECTURES = {
    "cnn-fast": {"Epochs": 10},
    "logistic": {},
    "logistic-pixels": {},
    "mlp": {"Epochs": 20},
    "mlp-pixels": {"Epochs": 20},
}


def test_confused_labels_are_cleaned_and_the_winner_is_exported_and_called(page, site):
    plates = replace(glyph_dataset("00A7"), classes=("0", "O", "A", "7"))
    steps.import_dataset(page, steps.file("plates.zip", folder_zip(plates)))
    gallery = page.url
    steps.check(page)
    page.get_by_role("link", name="Train on it").click()
    steps.choose_recipes(page, {"knn": {}})
    steps.check(page)
    steps.train(page, runs=1)
    page.locator(".pairs").get_by_role("link", name="O → 0").click()
    expect(page.locator("#cell")).to_contain_text("of “O” read as “0”")
    steps.check(page)

    page.goto(gallery)
    page.get_by_role("navigation", name="Classes").get_by_role("link", name="O").click()
    page.get_by_label("Select all 40").check()
    page.get_by_label("Class to relabel as").fill("0")
    page.get_by_role("button", name="Relabel").click()
    page.get_by_role("button", name="Save as version 2").click()
    expect(page.locator(".heading")).to_contain_text("3 classes")

    page.get_by_role("link", name="Train on it").click()
    steps.choose_recipes(page, ARCHITECTURES)
    page.get_by_label("Seeds").fill("3")
    steps.train(page, runs=15)
    steps.wait_for_runs(page, 15)
    expect(page.get_by_role("group", name="Means over seeds").locator("tbody tr")).to_have_count(5)
    page.get_by_role("link", name="The model of").first.click()
    model = page.url.split("/")[-2]
    page.get_by_role("button", name="Export to ONNX").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as ONNX").click()
    seven = glyph("7", np.random.default_rng(5))
    session = onnxruntime.InferenceSession(download.value.path())
    [outputs] = session.run(None, {"images": seven[None, None] / np.float32(255)})
    assert ["0", "7", "A"][outputs.argmax()] == "7"

    page.locator("header .menu summary").first.click()
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("What it is for").fill("gate camera")
    page.get_by_role("button", name="Make token").click()
    steps.check(page)
    answer = httpx.post(
        f"{site.url}/api/v1/models/{model}/classify",
        headers={"Authorization": f"Bearer {page.locator('#secret').input_value()}"},
        files={"photos": png(seven)},
        trust_env=False,
        timeout=60,
    )
    assert answer.json()["photos"][0]["text"] == "7"
