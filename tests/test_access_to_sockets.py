"""The access matrix's twin for WebSockets, through the site's whole ASGI application."""

import json

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from asgiref.testing import ApplicationCommunicator

from apps.jobs.consumers import NO_ACCESS
from apps.jobs.routing import websocket_urlpatterns
from apps.jobs.services import job_retry
from apps.sharing.services import link_create
from tests.world import World


@pytest.fixture
def world(transactional_db):
    """Channels closes connections between messages, which would end a test's transaction."""
    return World()


async def connect(client, team="lab", origin="http://localhost"):
    """The socket, and whether it was accepted."""
    from ocrsite.asgi import application

    cookie = client.cookies.output(attrs=[], header="", sep=";")
    headers = {"host": "localhost", "origin": origin, "cookie": cookie}
    scope = {
        "type": "websocket",
        "path": f"/t/{team}/events/",
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
    }
    socket = ApplicationCommunicator(application, scope)
    await socket.send_input({"type": "websocket.connect"})
    return socket, (await socket.receive_output(30))["type"] == "websocket.accept"


@async_to_sync
async def is_let_in(client, **details):
    socket, is_accepted = await connect(client, **details)
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(30)
    is_closed = not socket.output_queue.empty()
    if is_closed:
        assert socket.output_queue.get_nowait() == {"type": "websocket.close", "code": NO_ACCESS}
    return is_accepted and not is_closed


def test_only_the_teams_own_people_on_its_own_pages_connect(world):
    assert [route.name for route in websocket_urlpatterns] == ["team_events"]
    actors = ("owner", "member", "viewer", "outsider", "anonymous")
    clients = {actor: world.client(actor) for actor in actors}
    link = link_create(thing=world.model, user=world.owner, days=1)
    clients["a link's visitor"] = world.client("anonymous")
    clients["a link's visitor"].get(link.get_absolute_url(), follow=True)
    assert [name for name, client in clients.items() if is_let_in(client)] == list(actors[:3])
    assert not is_let_in(clients["owner"], origin="http://localhost:8001")


def test_a_socket_of_ones_own_team_follows_no_other_teams_job(world):
    job_retry(job=world.job, user=world.owner)

    @async_to_sync
    async def is_told(client, team):
        socket, _ = await connect(client, team)
        follow = json.dumps({"follow": {str(world.job.pk): 0}})
        await socket.send_input({"type": "websocket.receive", "text": follow})
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(30)
        return not socket.output_queue.empty()

    assert is_told(world.client("viewer"), "lab")
    assert not is_told(world.client("outsider"), "elsewhere")


def test_removal_closes_that_persons_open_socket_and_no_other(world):
    owner, member, viewer = map(world.client, ("owner", "member", "viewer"))
    remove = f"/t/lab/members/{world.member.memberships.get().pk}/remove/"

    @async_to_sync
    async def watch():
        (removed, _), (kept, _) = await connect(member), await connect(viewer)
        await sync_to_async(owner.post)(remove)
        assert await removed.receive_output(30) == {"type": "websocket.close", "code": NO_ACCESS}
        assert await kept.receive_nothing()

    watch()
    assert member.get("/t/lab/").status_code == 404
