import random
from datetime import timedelta

import pytest
from django.utils import timezone

from apps.jobs.attempts import Attempt
from apps.jobs.models import Job, Queue, Worker
from apps.jobs.selectors import job_wait, job_waits
from apps.teams.models import Team


def claims(worker):
    return [attempt.job for attempt in iter(lambda: Attempt.claim(worker), None)]


def test_one_teams_large_sweep_does_not_starve_another(enqueue, world, worker):
    sweep = [enqueue() for _ in range(30)]
    assert Attempt.claim(worker).job == sweep[0]
    theirs = [enqueue(world.other_team) for _ in range(2)]
    assert claims(worker)[:5] == [theirs[0], sweep[1], theirs[1], sweep[2], sweep[3]]


@pytest.mark.parametrize("seed", range(5))
def test_the_place_shown_is_the_order_in_which_jobs_start(seed, enqueue, world, worker):
    rng = random.Random(seed)
    teams = [world.team, world.other_team, Team.objects.create(slug="third")]
    last = enqueue(background=True)
    for _ in range(16):
        enqueue(rng.choice(teams))
    for _ in range(seed):
        Attempt.claim(worker)
    shown = job_waits(list(Job.objects.filter(status="queued")))
    started = claims(worker)
    assert shown == {job: f"Number {place} in the queue." for place, job in enumerate(started, 1)}
    assert started[-1] == last


def test_a_job_says_when_no_worker_is_there_to_take_it(enqueue, add_worker, world):
    job = enqueue()
    add_worker(Queue.QUICK)
    add_worker(seen_at=timezone.now() - timedelta(seconds=16))
    assert "No worker is there" in world.client().get(f"/jobs/{job.pk}/").text
    add_worker()
    assert "Number 1 in the queue" in world.client().get(f"/jobs/{job.pk}/").text


def test_a_job_that_asks_for_a_gpu_waits_for_one_and_holds_up_no_other(enqueue, worker, add_worker):
    demanding, modest = enqueue(needs_gpu=True), enqueue()
    assert job_wait(demanding) == "It asks for a GPU, and no worker has one."
    assert job_wait(modest) == "Number 1 in the queue."
    assert claims(worker) == [modest]
    with_gpu = add_worker(has_gpu=True)
    assert job_wait(demanding) == "Number 1 in the queue."
    assert claims(with_gpu) == [demanding]


def test_a_worker_takes_only_from_its_own_queue(enqueue, worker):
    enqueue(queue=Queue.QUICK)
    assert claims(worker) == []


def test_healthz_names_what_is_missing(client, add_worker):
    add_worker()
    response = client.get("/healthz")
    assert (response.status_code, response.json()) == (503, {"missing": ["quick worker"]})
    add_worker(Queue.QUICK)
    assert client.get("/healthz").status_code == 200


def test_the_workers_page_shows_our_jobs_and_not_what_others_run(enqueue, add_worker, world):
    enqueue(title="Our <run>")
    enqueue(world.other_team, title="Their secret")
    enqueue(title="Our next run")
    enqueue(world.other_team, title="Their next secret")
    add_worker(host="rig", device="A GPU, 24 GB", memory_bytes=2**29, machine_memory_bytes=2**34)
    add_worker(host="laptop")
    for worker in Worker.objects.all():
        Attempt.claim(worker)
    add_worker(host="retired", seen_at=timezone.now() - timedelta(minutes=1))

    page = world.client("viewer").get("/t/lab/workers/").text.replace("\xa0", " ")
    for shown in ("rig", "A GPU, 24 GB", "512.0 MB of 16.0 GB", "Our &lt;run&gt;", "Another team"):
        assert shown in page
    assert "Our next run" in page
    assert "No worker serves the quick queue" in page
    assert "secret" not in page
    assert "retired" not in page
