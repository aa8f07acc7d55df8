import numpy as np
from playwright.sync_api import expect

from tests.photos import saved, scene


def file(name, pixels):
    return {"name": name, "mimeType": "image/jpeg", "buffer": saved(pixels)}


def drag(page, target, *points):
    """Through points that are given in shares of the target."""
    box = target.bounding_box()
    for number, (x, y) in enumerate(points):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
        if not number:
            page.mouse.down()
    page.mouse.up()


def test_a_photo_is_turned_cropped_corrected_and_kept_and_a_drawing_and_a_batch_are_read(page):
    page.get_by_role("link", name="Classify", exact=True).click()
    text = page.locator(".answer pre")
    photo = np.pad(scene("358"), ((0, 0), (500, 0), (0, 0)), "median")
    page.locator("#files").set_input_files(file("sideways.jpg", np.rot90(photo)))
    page.get_by_role("button", name="Turn right").click()
    expect(text).to_have_text("358")

    page.get_by_role("button", name="Crop").click()
    drag(page, page.locator("photo-stage"), (0.05, 0.1), (0.4, 0.9))
    page.get_by_role("group", name="The part to keep").press("Tab")
    expect(page.get_by_role("button", name="Read this part")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing found")).to_be_visible()
    page.get_by_role("button", name="Show it all").click()

    page.locator(".box").nth(1).click()
    page.get_by_label("Another label").fill("S")
    page.keyboard.press("Enter")
    expect(text).to_have_text("3S8")
    page.get_by_role("button", name="Add 1 labelled character").click()
    expect(page.get_by_text("Added 1 character from a photo.")).to_be_visible()

    page.get_by_role("button", name="Draw").click()
    drag(page, page.locator("canvas"), (0.4, 0.2), (0.65, 0.2), (0.5, 0.8))
    expect(text).to_have_text("7")

    page.locator("#files").set_input_files([file(f"{n}.jpg", scene(n)) for n in ("20", "93")])
    expect(page.locator(".batch pre")).to_have_text(["20", "93"])
