"""What users do again and again, by the words that they see on the page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.site import PASSWORD


def check(page):
    """The page fits its window, and axe-core finds no serious fault in it."""
    page.wait_for_load_state()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []


def go_to(page, section):
    page.get_by_role("navigation", name="Sections").get_by_role("link", name=section).click()


def make_first_account(page, site, name):
    page.goto(site.first_account_link)
    page.get_by_label("Username").fill(name)
    for field in page.get_by_label("Password").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.wait_for_url("**/t/*/")


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def import_dataset(page, files):
    go_to(page, "Datasets")
    page.wait_for_load_state()
    page.get_by_label("Choose files").set_input_files(files)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("link", name="Train on it")).to_be_visible()


def choose_recipes(page, recipes):
    """On the form of a new experiment. `recipes` gives each one's settings by their labels."""
    page.get_by_role("checkbox", name="cnn", exact=True).uncheck()
    for name, settings in recipes.items():
        recipe = page.locator(".recipe", has=page.get_by_role("checkbox", name=name, exact=True))
        recipe.get_by_role("checkbox").check()
        if settings:
            recipe.get_by_text("Settings and sweeps").click()
        for label, value in settings.items():
            recipe.get_by_label(label, exact=True).fill(str(value))


def train(page, runs):
    expect(page.get_by_text(f"This makes {runs} run")).to_be_visible()
    page.get_by_role("button", name="Train").click()


def wait_for_runs(page, runs, timeout_s=120):
    rows = page.locator("#runs input[name=runs]")
    expect(rows).to_have_count(runs, timeout=timeout_s * 1000)
    expect(page.locator("#unfinished section")).to_have_count(0)


def click_cell(chart, true, answer):
    """Click a confusion matrix where these classes meet, and return the count drawn there."""
    chart.hover()
    expect(chart).to_have_attribute("data-drawn", "")
    figure = chart.evaluate("chart => chart.figure")
    classes = figure["layout"]["xaxis"]["classes"]
    y, x = classes.index(true), classes.index(answer)
    area = chart.locator(".nsewdrag")
    side = area.bounding_box()["width"] / len(classes)
    area.click(position={"x": (x + 0.5) * side, "y": (y + 0.5) * side}, force=True)
    return figure["data"][0]["z"][y][x]


def read_photo(page, photo):
    """On the Classify page; return the answer's card."""
    page.wait_for_load_state()
    page.locator("#reader input[type=file]").first.set_input_files(photo)
    return page.locator(".answer")
