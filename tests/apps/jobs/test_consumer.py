"""What a socket is sent when the channel layer loses, repeats or reorders its messages."""

import json
import random

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from channels.layers import get_channel_layer

from apps.jobs.attempts import Attempt
from apps.jobs.consumers import BAD_MESSAGE, NO_ACCESS
from apps.jobs.events import event_message, team_group
from apps.jobs.models import Event
from tests.test_access_to_sockets import connect

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def attempt(enqueue, worker):
    enqueue()
    return Attempt.claim(worker)


async def follow(socket, job, after):
    text = json.dumps({"follow": {str(job.pk): after}})
    await socket.send_input({"type": "websocket.receive", "text": text})


async def received(socket, count):
    return [json.loads((await socket.receive_output(30))["text"]) for _ in range(count)]


async def deliver(job, numbers):
    for number in numbers:
        event = await Event.objects.aget(job=job, number=number)
        await get_channel_layer().group_send(team_group(job.team_id), event_message(event.body))


def report(attempt, count):
    for step in range(count):
        attempt.report(0.5, step=step)


@pytest.mark.parametrize("seed", range(3))
def test_a_follower_gets_each_event_once_and_in_order(seed, world, attempt):
    client, rng = world.client("viewer"), random.Random(seed)

    @async_to_sync
    async def watch():
        socket, _ = await connect(client)
        await follow(socket, attempt.job, after=1)
        events = await received(socket, 1)
        await sync_to_async(report)(attempt, 20)
        await deliver(attempt.job, [3, *rng.choices(range(1, 23), k=15), 22])
        events += await received(socket, 20)
        assert await socket.receive_nothing()
        return [event["number"] for event in events]

    assert watch() == list(range(2, 23))


def test_other_pages_of_the_team_hear_only_of_changes_of_status(world, attempt):
    client = world.client("viewer")
    report(attempt, 2)
    attempt.fail("No good.")

    @async_to_sync
    async def watch():
        socket, _ = await connect(client)
        await deliver(attempt.job, range(1, 6))
        return [event["status"] for event in await received(socket, 3)]

    assert watch() == ["queued", "running", "failed"]


def test_a_page_that_slept_through_forgotten_events_is_told_the_state(world, attempt):
    client = world.client("viewer")
    attempt.fail("No good.")
    Event.objects.all().delete()

    @async_to_sync
    async def watch():
        socket, _ = await connect(client)
        await follow(socket, attempt.job, after=1)
        return await received(socket, 1)

    [event] = watch()
    assert (event["status"], event["number"], event["skips"]) == ("failed", 3, True)


@pytest.mark.parametrize("text", ["", "[]", '{"follow": {"x": 1}}'])
def test_nonsense_closes_the_socket(text, world):
    client = world.client("viewer")

    @async_to_sync
    async def answer():
        socket, _ = await connect(client)
        await socket.send_input({"type": "websocket.receive", "text": text})
        return await socket.receive_output(30)

    assert answer() == {"type": "websocket.close", "code": BAD_MESSAGE}


def test_a_socket_closes_at_its_next_message_after_signing_out(world, attempt):
    client = world.client("viewer")

    @async_to_sync
    async def answer():
        socket, _ = await connect(client)
        await sync_to_async(client.logout)()
        await follow(socket, attempt.job, after=0)
        return await socket.receive_output(30)

    assert answer() == {"type": "websocket.close", "code": NO_ACCESS}
