from playwright.sync_api import expect

from tests.site import checked_page

HAS_A_CURVE = "document.querySelector('report-live plot-chart')?.figure?.data.at(-1).x?.length > 2"


def open_a_point(page):
    """Click the rotation curve at its first angle, and return the dialog."""
    marker = page.locator("#curve-rotation .points path").first
    marker.scroll_into_view_if_needed()
    marker.click(force=True)
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("heading")).to_have_text("Rotation −135°")
    expect(dialog.locator("plot-chart[data-drawn]")).to_be_visible()
    expect(dialog.locator("img.glyph").first).to_be_visible()
    return dialog


def test_a_report_fills_in_live_then_opens_points_plays_and_works_offline(
    page, account, browser, tmp_path
):
    page.goto(f"/t/{account}/reports/new/")
    page.get_by_label("digits").check()
    page.get_by_text("Ranges, sample").click()
    page.get_by_label("Rotation from").fill("-135")
    page.get_by_role("radio", name="Protocol").check()
    expect(page.get_by_label("Rotation to")).to_have_attribute("placeholder", "70")
    page.get_by_role("radio", name="Quick").check()
    expect(page.get_by_label("Rotation to")).to_have_attribute("placeholder", "180")
    page.get_by_role("button", name="Generate").click()
    page.wait_for_function(f"() => {HAS_A_CURVE}")
    expect(page.get_by_text("digits first falls below 90%")).to_be_visible()

    dialog = open_a_point(page)
    dialog.locator(".nsewdrag").click(force=True)
    dialog.get_by_role("link", name="Show all").click()
    dialog.get_by_role("button", name="Close").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download HTML").click()
    download.value.save_as(tmp_path / "report.html")

    page.get_by_role("link", name="Playground").click()
    expect(page.get_by_role("img", name="right")).to_be_visible()
    page.get_by_role("slider", name="Contrast loss").press("End")
    expect(page.locator("#contrast-value")).to_have_text("96%")
    page.wait_for_url("**contrast=96**")

    with checked_page(browser, offline=True) as saved:
        saved.goto((tmp_path / "report.html").as_uri())
        open_a_point(saved)
