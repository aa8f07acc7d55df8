import re

import pytest
from django.contrib.auth import authenticate
from django.test import Client

from apps.teams.models import Role
from tests.site import PASSWORD

NEW = "another long phrase"
NEW_TWICE = {"new_password1": NEW, "new_password2": NEW}


def reset_by_owner(world):
    return world.client().post(f"/t/lab/members/{world.member.memberships.first().pk}/reset/")


def use(link):
    """Set the member's password through the link, and say whether that worked."""
    client = Client()
    client.post(client.get(link).get("Location", link), NEW_TWICE)
    return bool(authenticate(username="member", password=NEW))


@pytest.fixture
def mail(world, settings, mailoutbox):
    settings.SENDS_MAIL = True
    world.client("member").post("/account/", {"email": "m@example.com", "password": PASSWORD})
    return mailoutbox


def test_changing_the_password_signs_other_browsers_out(world):
    here, elsewhere = world.client("member"), world.client("member")
    here.post("/account/", {"old_password": PASSWORD, **NEW_TWICE})
    assert authenticate(username="member", password=NEW)
    assert (here.get("/t/lab/").status_code, elsewhere.get("/t/lab/").status_code) == (200, 302)


def test_an_open_browser_is_not_enough_to_take_the_account(world):
    client = world.client("member")
    client.post("/account/", {"email": "thief@example.com", "password": "guess"})
    tries = [client.post("/account/", {"old_password": "guess", **NEW_TWICE}) for _ in range(10)]
    assert [each.status_code for each in tries] == [200] * 9 + [429]
    assert authenticate(username="member", password=PASSWORD).email == ""


def test_owners_link_sets_a_password_once(world):
    link = reset_by_owner(world).context["secret"]
    assert use(link)
    assert "no longer works" in Client().get(link, follow=True).text


def test_owner_cannot_reset_someone_who_is_also_in_a_strangers_team(world):
    world.other_team.memberships.create(user=world.member, role=Role.VIEWER)
    response = reset_by_owner(world)
    assert response.status_code == 409
    assert "changepassword member" in response.text


def test_owners_link_ends_when_its_user_joins_another_team(world):
    link = reset_by_owner(world).context["secret"]
    world.other_team.memberships.create(user=world.member, role=Role.VIEWER)
    assert not use(link)


def test_owners_link_ends_when_its_maker_leaves(world):
    world.viewer.memberships.update(role=Role.OWNER)
    link = reset_by_owner(world).context["secret"]
    world.client().post("/t/lab/leave/")
    assert not use(link)


def test_mailed_link_sets_a_password(mail, client, settings):
    settings.PUBLIC_URL = "https://ocr.example.com"
    client.post("/password/", {"email": "M@example.com"})
    [message] = mail
    assert message.to == ["m@example.com"]
    assert use(re.search(r"https://ocr\.example\.com(\S+)", message.body)[1])


def test_asking_for_mail_reveals_no_account_and_floods_nobody(mail):
    for address in ("m@example.com", "nobody@example.com"):
        answers = [Client().post("/password/", {"email": address}) for _ in range(6)]
        assert [each.status_code for each in answers] == [302] * 5 + [429]
    assert len(mail) == 5


def test_without_mail_the_page_says_whom_to_ask(db, client, mailoutbox):
    assert "ask an owner" in client.post("/password/", {"email": "m@example.com"}).text
    assert mailoutbox == []
