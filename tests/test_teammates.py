"""Two teammates and an outsider, each in a browser of their own, on a real site."""

from playwright.sync_api import expect

from tests.site import PASSWORD, checked_page

NAME = "<b>x</b> =1+1"


def invite(owner, newcomer, name):
    owner.get_by_role("link", name="Invite").click()
    owner.get_by_role("button", name="Make invitation link").click()
    newcomer.goto(owner.locator("#secret").input_value())
    newcomer.get_by_label("Username").fill(name)
    for field in newcomer.get_by_label("Password").all():
        field.fill(PASSWORD)
    newcomer.get_by_role("button", name="Create account and join").click()
    expect(newcomer.get_by_role("heading", name="Running")).to_be_visible()


def train(page, team, *, epochs):
    page.goto(f"/t/{team}/experiments/new/?recipes=mlp")
    page.get_by_label("Name").first.fill(NAME)
    recipe = page.locator(".recipe", has=page.locator("[value=mlp]"))
    recipe.get_by_text("Settings and sweeps").click()
    recipe.get_by_label("Epochs").fill(str(epochs))
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_role("heading", name=NAME)).to_be_visible()


def test_one_trains_one_watches_and_an_outsider_sees_only_the_link(site, account, page, browser):
    with checked_page(browser) as teammate, checked_page(browser) as outsider:
        heard = []
        teammate.on("websocket", lambda ws: ws.on("framereceived", lambda text: heard.append(text)))
        invite(page, teammate, f"{account}-mate")

        train(page, account, epochs=3)
        experiment = page.url
        # The home page, never reloaded, comes to show the experiment and then its test error.
        expect(teammate.get_by_role("link", name=NAME)).to_be_visible()
        expect(teammate.get_by_role("link", name="%")).to_be_visible()
        assert any('"run"' in event and '"running"' in event for event in heard)

        teammate.get_by_role("link", name=NAME).click()
        teammate.wait_for_url(experiment)
        teammate.go_back()  # The browser's cache must not hold the refreshed part as the page.
        expect(teammate.get_by_role("navigation", name="Sections")).to_be_visible()
        teammate.go_forward()
        teammate.get_by_label("Add a comment").fill("Better than mine")
        teammate.get_by_role("button", name="Comment").click()
        expect(teammate.locator("article")).to_contain_text("Better than mine")
        page.reload()
        expect(page.locator("article")).to_contain_text("Better than mine")

        page.get_by_role("link", name="Share", exact=True).click()
        page.get_by_role("button", name="Make a link").click()
        link = page.get_by_label("Address of the link").input_value()
        outsider.goto(link)
        expect(outsider.get_by_role("heading", name=NAME)).to_be_visible()
        expect(outsider.locator("#results plot-chart svg").first).to_be_visible()
        outsider.get_by_role("link", name="Hardest images").click()
        expect(outsider.locator("#results img.glyph").first).to_be_visible()
        shared_page = outsider.url
        assert "Better than mine" not in outsider.content()
        assert outsider.goto(f"{link}t/{account}/").status == 404
        outsider.goto(experiment)
        expect(outsider.get_by_role("heading", name="Sign in")).to_be_visible()

        page.get_by_role("button", name="Revoke").click()
        expect(page.get_by_text("The link is revoked")).to_be_visible()
        assert [outsider.goto(address).status for address in (link, shared_page)] == [404, 404]

        page.goto(f"/t/{account}/members/")
        page.get_by_role("link", name="Remove").click()
        page.get_by_role("button", name="Remove from the team").click()
        expect(teammate.get_by_role("heading", name="Nothing here")).to_be_visible()
