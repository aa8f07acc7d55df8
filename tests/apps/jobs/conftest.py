import pytest

from apps.jobs.models import Queue, Worker
from apps.jobs.services import job_enqueue


@pytest.fixture
def enqueue(world):
    def add(team=world.team, kind="test", queue=Queue.TRAIN, title="A job", **details):
        return job_enqueue(
            team=team, user=None, kind=kind, queue=queue, title=title, url="/", **details
        )

    return add


@pytest.fixture
def add_worker(db):
    def add(queue=Queue.TRAIN, **details):
        return Worker.objects.create(
            **{"host": "here", "pid": 1, "device": "CPU"} | details, queue=queue
        )

    return add


@pytest.fixture
def worker(add_worker):
    return add_worker()
