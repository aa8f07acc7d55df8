from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from apps.common.errors import ConflictError
from apps.teams.models import Role
from apps.teams.services import member_remove
from tests.world import World


def owners(world):
    return world.team.memberships.filter(role=Role.OWNER).count()


@pytest.mark.parametrize("path", ["leave/", "members/{}/remove/", "members/{}/role/"])
def test_last_owner_cannot_go(world, path):
    url = "/t/lab/" + path.format(world.owner.memberships.get().pk)
    response = world.client().post(url, {"role": Role.MEMBER})
    assert (response.status_code, owners(world)) == (409, 1)
    assert "Make someone else an owner first" in response.text


def test_owner_can_leave_after_making_another(world):
    client = world.client()
    client.post(f"/t/lab/members/{world.member.memberships.get().pk}/role/", {"role": Role.OWNER})
    assert "You are in no team" in client.post("/t/lab/leave/", follow=True).text
    assert client.get("/t/lab/").status_code == 404


def test_of_two_owners_who_leave_at_once_one_stays(transactional_db):
    world = World()
    world.member.memberships.update(role=Role.OWNER)
    together = Barrier(2)

    def leave(user):
        member = user.memberships.get()
        together.wait()
        try:
            member_remove(member=member, user=user)
        except ConflictError:
            return "refused"
        finally:
            connection.close()
        return "left"

    with ThreadPoolExecutor(2) as threads:
        assert set(threads.map(leave, [world.owner, world.member])) == {"left", "refused"}
    assert owners(world) == 1


def test_an_owner_cannot_reach_another_teams_member_through_their_own_team(world):
    theirs = world.outsider.memberships.get().pk
    for action in ("role", "remove", "reset"):
        response = world.client().post(f"/t/lab/members/{theirs}/{action}/", {"role": 1})
        assert response.status_code == 404


@pytest.mark.parametrize("role", ["4", "0", "", "owner"])
def test_there_are_only_three_roles(world, role):
    url = f"/t/lab/members/{world.member.memberships.get().pk}/role/"
    assert world.client().post(url, {"role": role}).status_code == 400


@pytest.mark.parametrize("name", ["Lab", "<b>x</b>", "文字", "a/b", "x" * 80])
def test_a_team_of_any_name_gets_an_address_and_keeps_its_name(world, name):
    page = world.client("viewer").post("/teams/new/", {"name": name}, follow=True)
    assert (page.context["team"].name, page.context["is_owner"]) == (name, True)
    assert "<b>x</b>" not in page.text


def test_renaming_keeps_the_address(world):
    world.client().post("/t/lab/rename/", {"name": "Studio"})
    assert "<h1>Studio</h1>" in world.client().get("/t/lab/").text
