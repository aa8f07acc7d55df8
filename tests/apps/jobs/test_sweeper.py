from datetime import timedelta

import pytest
from django.utils import timezone

from apps.jobs import sweeper
from apps.jobs.attempts import Attempt
from apps.jobs.models import SILENCE_OF_A_DEAD_WORKER, Event, Job, Queue, Worker
from apps.jobs.sweeper import SWEEP_INTERVAL_S, Sweeper, tidy, workers_forget


@pytest.fixture(autouse=True)
def woken(monkeypatch):
    calls = []
    monkeypatch.setattr(
        sweeper, "queue_wake", lambda queue, needs_gpu: calls.append((queue, needs_gpu))
    )
    return calls


def last_seen(ago):
    Worker.objects.update(seen_at=timezone.now() - ago)


def test_a_dead_workers_job_is_queued_again_within_thirty_seconds(enqueue, worker):
    enqueue()
    Attempt.claim(worker)
    silence = timedelta(seconds=30 - 3 * SWEEP_INTERVAL_S)
    last_seen(silence)
    sweeps = Sweeper()
    sweeps.sweep()
    sweeps.sweep()
    job = Job.objects.get()
    assert (job.status, job.crashes, job.worker) == ("queued", 1, None)


def test_a_worker_that_was_only_asleep_keeps_its_job(enqueue, worker):
    enqueue()
    attempt, sweeps = Attempt.claim(worker), Sweeper()
    for silence in (SILENCE_OF_A_DEAD_WORKER * 100, timedelta(0)) * 2:
        last_seen(silence)
        sweeps.sweep()
    assert attempt.is_current


def test_a_worker_known_to_be_dead_is_not_waited_for(enqueue, worker, add_worker):
    enqueue(), enqueue()
    dead, living = Attempt.claim(worker), Attempt.claim(add_worker())
    workers_forget(Worker.objects.filter(pk=worker.pk))
    assert (dead.is_current, living.is_current, Worker.objects.count()) == (False, True, 1)


def test_only_idle_workers_with_work_that_they_can_do_are_woken(enqueue, add_worker, woken):
    enqueue()
    Attempt.claim(add_worker(has_gpu=True))
    enqueue(needs_gpu=True)
    add_worker(), add_worker(Queue.QUICK)
    Sweeper().sweep()
    assert woken == []
    add_worker(has_gpu=True)
    Sweeper().sweep()
    assert woken == [("train", True)]


def test_tidying_keeps_the_events_of_jobs_that_may_go_on(enqueue, worker):
    long_ago = timezone.now() - timedelta(hours=2)
    ended, resumable, waiting = enqueue(), enqueue(), enqueue()
    Job.objects.exclude(pk=waiting.pk).update(status="cancelled", finished_at=long_ago)
    Job.objects.filter(pk=resumable.pk).update(checkpoint="kept.checkpoint")
    Worker.objects.update(seen_at=long_ago)
    tidy()
    assert {event.job for event in Event.objects.all()} == {resumable, waiting}
    assert Job.objects.filter(pk=ended.pk).exists()
    assert not Worker.objects.exists()
