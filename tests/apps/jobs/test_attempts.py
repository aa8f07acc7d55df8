import errno
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError, connection

from apps.common.errors import ConflictError
from apps.common.files import DISK_FULL, file_path, file_store
from apps.jobs import attempts
from apps.jobs.attempts import MOST_CRASHES, Attempt, SupersededError
from apps.jobs.handlers import HANDLERS, attempt_run, job_run
from apps.jobs.models import Job
from apps.jobs.services import job_cancel, job_retry
from apps.teams.models import Team
from ocrsite.ml.errors import InputError


@pytest.fixture
def attempt(enqueue, worker):
    enqueue()
    return Attempt.claim(worker)


@pytest.fixture
def run(attempt, monkeypatch, committed):
    def run_with(function):
        monkeypatch.setitem(HANDLERS, "test", function)
        with committed():
            attempt_run(attempt)
        return Job.objects.get()

    return run_with


def finish(attempt):
    with attempt.finishing():
        pass


@pytest.mark.django_db(transaction=True)
def test_workers_that_all_hear_of_the_same_jobs_run_each_once(enqueue, add_worker):
    jobs = [enqueue().pk for _ in range(20)]
    workers = [add_worker() for _ in range(4)]
    together = Barrier(len(workers))

    def claim_all(worker):
        together.wait()
        claimed = [attempt.job.pk for attempt in iter(lambda: Attempt.claim(worker), None)]
        connection.close()
        return claimed

    with ThreadPoolExecutor(len(workers)) as pool:
        claims = [pk for claimed in pool.map(claim_all, workers) for pk in claimed]
    assert sorted(claims) == sorted(jobs)
    assert set(Job.objects.values_list("attempt", flat=True)) == {1}


def test_a_job_delivered_again_after_its_end_does_not_run(attempt, monkeypatch):
    ran = []
    monkeypatch.setitem(HANDLERS, "test", lambda attempt: ran.append(finish(attempt)))
    for _ in range(2):
        job_run(attempt.job.pk, 1)
    assert len(ran) == 1


def test_a_worker_given_up_for_dead_cannot_touch_its_successors_job(attempt, add_worker, committed):
    Attempt(Job.objects.get()).crashed("It went quiet.")
    successor = Attempt.claim(add_worker())
    successor.save_checkpoint(b"the successor's")
    before = Job.objects.values().get()

    with pytest.raises(SupersededError), attempt.finishing():
        Team.objects.update(name="Overwritten")
    with pytest.raises(SupersededError):
        attempt.report(0.9, "Still here")
    with committed(), pytest.raises(SupersededError):
        attempt.save_checkpoint(b"stale")
    attempt.fail("Too late.")
    attempt.crashed("Too late.")
    attempt.give_back()

    assert Job.objects.values().get() == before
    assert successor.load_checkpoint() == b"the successor's"
    assert not Team.objects.filter(name="Overwritten").exists()


def test_an_outcome_commits_with_the_jobs_end_or_not_at_all(run):
    def half_finish(attempt):
        with attempt.finishing():
            Team.objects.update(name="Half done")
            raise InputError("It went wrong.")

    job = run(half_finish)
    assert (job.status, job.error) == ("failed", "It went wrong.")
    assert not Team.objects.filter(name="Half done").exists()
    assert [event.number for event in job.events.order_by("number")] == [1, 2, 3]


def test_a_job_that_keeps_crashing_fails_with_the_reason(enqueue, worker):
    enqueue()
    tries = 0
    while attempt := Attempt.claim(worker):
        tries += 1
        attempt.report(0.3, "Loading")
        # Saving the same state over and over is no progress.
        if tries > 1:
            attempt.save_checkpoint(b"no further")
        attempt.crashed("It ran out of memory.")
        assert tries <= MOST_CRASHES
    job = Job.objects.get()
    assert (job.status, job.error) == ("failed", "It ran out of memory. It was tried 4 times.")


def test_a_long_run_outlives_any_number_of_crashes_that_it_gets_past(enqueue, worker, committed):
    enqueue()
    names = []
    for step in range(2 * MOST_CRASHES):
        attempt = Attempt.claim(worker)
        assert attempt.load_checkpoint() == (bytes([step - 1]) if step else None)
        attempt.report((step + 1) / 10)
        with committed():
            attempt.save_checkpoint(bytes([step]))
        names.append(attempt.job.checkpoint.name)
        attempt.crashed("The power failed.")
    assert list(filter(default_storage.exists, names)) == names[-1:]
    with committed():
        finish(Attempt.claim(worker))
    assert not any(map(default_storage.exists, names))


def test_cancelling_stops_the_job_and_only_one_retry_wins(attempt, world, worker):
    job = Job.objects.get()
    job_cancel(job=job, user=world.member)
    with pytest.raises(SupersededError):
        attempt.report(0.5)
    job_retry(job=job, user=world.member)
    with pytest.raises(ConflictError):
        job_retry(job=job, user=world.member)
    finish(Attempt.claim(worker))
    job_cancel(job=job, user=world.member)
    assert (job.status, job.attempt) == ("done", 2)


@pytest.mark.parametrize(
    ("error", "status", "reason"),
    [
        (MemoryError(), "failed", "ran out of memory"),
        (OSError(errno.ENOSPC, "No space left on device"), "failed", DISK_FULL),
        (OSError(errno.EIO, "Input/output error"), "failed", "Input/output error"),
        (KeyError("/a/secret/path"), "failed", "(KeyError). The log has more."),
        (OperationalError("database is locked"), "queued", ""),
    ],
)
def test_a_handlers_error_gives_a_reason_and_leaves_no_file(run, error, status, reason, caplog):
    names = []

    def store_and_raise(attempt):
        names.append(file_store(b"half an outcome"))
        raise error

    job = run(store_and_raise)
    assert job.status == status
    assert reason in job.error
    assert not default_storage.exists(names[0])
    assert all(f"job={job.pk}" in message for message in caplog.messages)


def test_a_full_disk_fails_the_one_job_and_harms_nothing(run, world, monkeypatch):
    kept = file_store(b"stored earlier")
    before = set(default_storage.listdir("")[1])
    usage = shutil.disk_usage(file_path(kept))
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=1000))
    job = run(lambda attempt: file_store(bytes(100_000)))
    assert (job.status, job.error) == ("failed", DISK_FULL)
    assert set(default_storage.listdir("")[1]) == before
    assert file_path(kept).read_bytes() == b"stored earlier"


def test_a_background_job_steps_aside_for_one_that_is_waited_for(enqueue, worker):
    background = enqueue(background=True)
    attempt = Attempt.claim(worker)
    attempt.report(0.1, "Alone")
    urgent = enqueue()
    with pytest.raises(SupersededError):
        attempt.report(0.2, "In the way")
    assert [Attempt.claim(worker).job for _ in range(2)] == [urgent, background]
    assert Job.objects.get(pk=background.pk).crashes == 0


@pytest.mark.parametrize("why", ["another worker is idle", "it would lose much"])
def test_a_background_job_stays_when(why, enqueue, worker, add_worker, monkeypatch):
    enqueue(background=True)
    attempt = Attempt.claim(worker)
    enqueue()
    if why == "another worker is idle":
        add_worker()
    else:
        monkeypatch.setattr(attempts, "MOST_WASTED_S", 0)
    attempt.report(0.2, "Going on")
    assert attempt.is_current
