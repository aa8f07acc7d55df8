"""A student reproduces both papers and hands in a robustness report."""

from playwright.sync_api import expect

from tests.glyphs import folder_zip, glyph_dataset
from tests.journeys import steps


def reproduce(page, paper, button):
    steps.go_to(page, "Home")
    page.get_by_role("link", name="Papers").click()
    page.get_by_role("link", name=paper, exact=True).click()
    expect(page.get_by_role("button", name=button)).to_be_visible()
    for dataset in page.get_by_role("combobox").all():
        dataset.select_option(label="figures v1")
    page.get_by_role("button", name=button).click()
    rows = page.locator("#tables tbody tr")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    expect(page.get_by_role("button", name=button)).to_be_visible(timeout=400_000)
    expect(rows.locator("strong")).to_have_count(rows.count())
    steps.check(page)
    return rows.count()


def test_both_papers_are_reproduced_and_a_report_is_handed_in(page):
    figures = glyph_dataset("147", per_class=12, side_px=16)
    steps.import_dataset(page, steps.file("figures.zip", folder_zip(figures)))
    assert reproduce(page, "The thesis", "Reproduce the thesis") == 13
    assert reproduce(page, "The R-neocognitron", "Reproduce the paper") == 27

    page.get_by_role("link", name="neocognitron, 500 images", exact=True).click()
    page.get_by_role("link", name="Model").first.click()
    steps.check(page)
    page.get_by_role("link", name="Test robustness").click()
    steps.check(page)
    page.get_by_role("button", name="Generate").click()
    expect(page.get_by_role("heading", name="Findings")).to_be_visible(timeout=120_000)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download HTML").click()
    steps.check(page)
    assert "of the clean images" in download.value.path().read_text()
