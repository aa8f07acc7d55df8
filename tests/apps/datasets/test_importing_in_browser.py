from playwright.sync_api import expect

from tests.ocrsite.ml.readers.files import pictures


def test_a_folder_is_previewed_resized_renamed_and_imported(page, account, tmp_path):
    # More files than Django takes in one request, under names that a plain tar cannot hold.
    files = pictures(lambda index, label: f"Цифры/{label}/{'длинное имя ' * 6}{index}.png")
    for name, content in (files | {"Цифры/3/torn.png": b"\x89PNG"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)

    page.goto(f"/t/{account}/datasets/")
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "Цифры")
    expect(page.locator(".stats")).to_contain_text("Images120")
    expect(page.locator("#skipped")).to_contain_text("Цифры/3/torn.png")

    page.get_by_label("Resize to").fill("20")
    page.get_by_label("Name of class 0").fill("ноль")
    page.keyboard.press("Enter")
    expect(page.locator(".stats")).to_contain_text("20×20")

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("navigation", name="Classes")).to_contain_text("ноль")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Цифры")
