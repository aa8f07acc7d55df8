from playwright.sync_api import expect


def test_labels_are_mended_by_keyboard_and_by_lasso(page, account):
    page.goto(f"/t/{account}/datasets/")
    page.get_by_role("link", name="MNIST sample").first.click()
    draft, tiles, keys = page.locator("#draft"), page.locator(".tile"), page.keyboard

    tiles.first.get_by_role("checkbox").focus()
    keys.type("ab\n")
    keys.press("Delete")
    expect(draft).to_contain_text("Relabelled 1 image, removed 1 image.")
    expect(tiles.first.locator("ins")).to_have_text("ab")
    keys.press("Shift+ArrowRight")
    keys.press("Delete")
    expect(draft).to_contain_text("removed 3 images")
    keys.press("Control+z")
    expect(page.locator(".tile del")).to_have_count(1)

    page.get_by_role("link", name="Feature space").click()
    dot = page.locator("plot-chart[data-drawn] .point").first.bounding_box()
    x, y = dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2
    page.mouse.move(x, y)
    expect(page.locator(".peek")).to_be_visible()
    page.mouse.down()
    for corner in [(x + 25, y), (x + 25, y + 25), (x - 25, y + 25), (x - 25, y - 25), (x, y - 25)]:
        page.mouse.move(*corner, steps=2)
    page.mouse.up()
    page.get_by_label("Select all").check()
    page.get_by_label("Class to relabel as").fill("loop")
    page.get_by_role("button", name="Relabel").click()
    expect(tiles.last.locator("ins")).to_have_text("loop")

    page.get_by_role("button", name="Save as version 2").click()
    expect(page.get_by_role("navigation", name="Classes")).to_contain_text("loop")
    expect(page.locator(".heading")).to_contain_text("Version 2")
