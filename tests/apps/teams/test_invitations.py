from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from apps.common.errors import ConflictError
from apps.teams.invitations import invitation_accept
from apps.teams.models import Invitation, Role
from tests.site import PASSWORD

NEWCOMER = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def link(world):
    page = world.client().post("/t/lab/invitations/", {"role": Role.VIEWER, "days": 7})
    return page.context["secret"]


def roles(world):
    return dict(world.team.memberships.values_list("user__username", "role"))


def test_link_lets_in_one_newcomer_with_its_role(world, link, client):
    assert "Join Lab" in client.get(link).text
    assert client.post(link, NEWCOMER, follow=True).redirect_chain == [("/t/lab/", 302)]
    assert roles(world)["ada"] == Role.VIEWER
    assert Client().post(link, NEWCOMER | {"username": "eve"}).status_code == 404


def test_a_rejected_form_does_not_use_the_link_up(link, client):
    assert "taken" in client.post(link, NEWCOMER | {"username": "Owner"}).text
    assert client.post(link, NEWCOMER).status_code == 302


def test_someone_with_an_account_joins_and_can_switch_back(world, link):
    client = world.client("outsider")
    assert "Switch to Elsewhere" in client.post(link, follow=True).text
    assert client.get("/").url == "/t/lab/"
    client.get("/t/elsewhere/")
    assert client.get("/").url == "/t/elsewhere/"


def test_a_member_who_opens_the_link_keeps_their_role_and_the_link(world, link):
    world.client("member").post(link)
    assert roles(world)["member"] == Role.MEMBER
    assert Client().get(link).status_code == 200


def test_link_expires(link, client):
    invitation = Invitation.objects.get()
    assert timedelta(days=6.9) < invitation.expires_at - timezone.now() < timedelta(days=7)
    Invitation.objects.update(expires_at=timezone.now())
    assert client.post(link, NEWCOMER).status_code == 404


def test_link_can_be_revoked(world, link, client):
    world.client().post(f"/t/lab/invitations/{Invitation.objects.get().pk}/revoke/")
    assert client.get(link).status_code == 404


@pytest.mark.parametrize("action", ["role", "remove"])
def test_link_ends_when_its_maker_stops_being_an_owner(world, link, client, action):
    world.member.memberships.update(role=Role.OWNER)
    maker = world.owner.memberships.get()
    world.client("member").post(f"/t/lab/members/{maker.pk}/{action}/", {"role": Role.MEMBER})
    assert client.get(link).status_code == 404


def test_of_two_who_opened_one_link_only_the_first_gets_in(world, link):
    first, second = Invitation.objects.get(), Invitation.objects.get()
    invitation_accept(invitation=first, user=world.viewer)
    with pytest.raises(ConflictError):
        invitation_accept(invitation=second, user=world.outsider)
    assert "outsider" not in roles(world)


def test_the_database_does_not_hold_the_link(link):
    assert link.split("/")[-2] not in str(list(Invitation.objects.values()))
