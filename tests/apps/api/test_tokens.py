from datetime import timedelta

import pytest
from django.utils import timezone

from apps.api import services
from apps.api.errors import BAD_TOKEN, NO_TOKEN
from apps.api.models import Token
from apps.teams.models import Role
from apps.teams.services import member_remove, member_set_role
from tests.apps.api.callers import caller, holder_of

PAGE = "/t/lab/tokens/"
TEAMS = "/api/v1/teams"


def test_a_token_is_shown_once_and_only_its_hash_is_kept(world):
    browser = world.client("member")
    made = browser.post(PAGE, {"name": "<b>nightly</b>", "days": 7})
    secret = made.context["secret"]
    assert secret in made.text
    assert "no-store" in made["Cache-Control"]
    assert secret.removeprefix(services.PREFIX) not in str(Token.objects.values().get())
    assert Token.objects.get().expires_at < timezone.now() + timedelta(days=7)

    assert "never used" in browser.get(PAGE).text
    team = {"slug": "lab", "name": "Lab", "username": "member", "role": "member"}
    assert holder_of(secret).get(TEAMS).json()["items"] == [team]
    later = browser.get(PAGE).text
    assert secret not in later
    assert "&lt;b&gt;nightly" in later
    assert "last used" in later
    assert "nightly" not in world.client("owner").get(PAGE).text


@pytest.mark.parametrize("end", ["revoked", "expired", "removed", "deactivated"])
def test_a_token_stops_working_at_once(end, world):
    script = caller(world, "member")
    assert script.get(TEAMS).status_code == 200
    token = Token.objects.get()
    if end == "revoked":
        world.client("member").post(f"{PAGE}{token.pk}/revoke/")
    elif end == "expired":
        Token.objects.update(expires_at=timezone.now())
    elif end == "removed":
        member_remove(member=token.membership, user=world.owner)
        world.team.memberships.create(user=world.member, role=Role.MEMBER)
    else:
        world.member.is_active = False
        world.member.save()
    refused = script.get(TEAMS)
    assert (refused.status_code, refused.json()) == (401, {"detail": BAD_TOKEN})


def test_nobody_revokes_a_token_of_somebody_else(world):
    script = caller(world, "owner")
    world.client("member").post(f"{PAGE}{Token.objects.get().pk}/revoke/")
    assert script.get(TEAMS).status_code == 200


def test_a_token_has_the_role_that_its_maker_has_now(world):
    script, cancel = caller(world, "member"), f"/api/v1/jobs/{world.job.pk}/cancel"
    assert script.post(cancel).status_code == 200
    member_set_role(member=Token.objects.get().membership, user=world.owner, role=Role.VIEWER)
    refused = script.post(cancel)
    assert refused.status_code == 403
    assert refused.json() == {"detail": "This needs the role of member in the team."}


def test_a_session_opens_no_endpoint_and_a_token_no_page(world):
    refused = world.client("owner").get(TEAMS)
    assert (refused.status_code, refused.json()) == (401, {"detail": NO_TOKEN})
    assert refused["WWW-Authenticate"] == "Bearer"
    assert caller(world).get(PAGE)["Location"].startswith("/sign-in/")


def test_one_person_has_only_so_many_tokens(world, monkeypatch):
    monkeypatch.setattr(services, "MOST_TOKENS", 1)
    statuses = [world.client().post(PAGE, {"name": name}).status_code for name in "ab"]
    assert statuses == [200, 409]
    assert Token.objects.get().expires_at is None
