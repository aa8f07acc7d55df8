"""A teacher on a phone turns a sheet of Greek letters into a model that anyone can try."""

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.journeys import steps
from tests.photos import saved
from tests.site import checked_page

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "color_scheme": "dark"}
STROKES = {
    "Δ": [(0, 1), (0.5, 0), (1, 1), (0, 1)],
    "Π": [(0, 1), (0, 0), (1, 0), (1, 1)],
    "Σ": [(1, 0), (0, 0), (0.6, 0.5), (0, 1), (1, 1)],
}


def sheet(lines, seed):
    """The lines in a shaky blue pen, as a JPEG."""
    rng = np.random.default_rng(seed)
    paper = Image.new("RGB", (110 * len(lines[0]) + 200, 150 * len(lines) + 200), "#e6e1d4")
    for row, line in enumerate(lines):
        for column, letter in enumerate(line):
            points = rng.normal(STROKES[letter], 0.04) * (50, 70) + (110 * column, 150 * row) + 130
            ImageDraw.Draw(paper).line(points.ravel().tolist(), "#223377", 5, "curve")
    return steps.file("sheet.jpg", saved(paper))


def test_a_photographed_sheet_becomes_a_shared_model(site, account, browser):
    with checked_page(browser, base_url=site.url, **PHONE) as page:
        site.sign_in(page, account)
        steps.check(page)
        steps.go_to(page, "Classify")
        steps.read_photo(page, sheet([letter * 12 for letter in STROKES], seed=0))
        page.get_by_text("Label the whole sheet").click()
        page.get_by_label("The text, line by line").fill("\n".join(STROKES))
        page.get_by_role("button", name="Match it to the photo").click()
        page.get_by_label("Dataset", exact=True).select_option(label="A new dataset")
        page.get_by_label("Its name").fill("Greek")
        steps.check(page)
        page.get_by_role("button", name="Add 36 labelled characters").click()
        page.get_by_role("link", name="Open Greek").click()
        steps.check(page)

        page.get_by_role("link", name="Train on it").click()
        steps.choose_recipes(page, {"neocognitron": {}})
        steps.train(page, runs=1)
        steps.wait_for_runs(page, 1)
        steps.check(page)
        page.get_by_role("link", name="The model of").click()
        page.get_by_role("link", name="Share", exact=True).click()
        page.get_by_role("button", name="Make a link").click()
        link = page.get_by_label("Address of the link").input_value()

    with checked_page(browser, **PHONE) as pupil:
        pupil.goto(link)
        pupil.get_by_role("link", name="Try it").click()
        answer = steps.read_photo(pupil, sheet(["ΣΔΠΔ"], seed=1))
        expect(answer.locator("[data-text]")).to_have_text("ΣΔΠΔ")
        steps.check(pupil)
