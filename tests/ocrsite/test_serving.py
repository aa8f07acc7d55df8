"""A real `ocrsite serve` whose jobs misbehave and whose processes are killed."""

import signal
import socket
import subprocess
from contextlib import suppress

import httpx
import psutil
import pytest

from apps.jobs.attempts import MOST_CRASHES
from tests.glyphs import folder_zip
from tests.installation import Inside, Installation
from tests.site import OCRSITE, Site, wait_for


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    drills = {"DJANGO_SETTINGS_MODULE": "tests.drills.settings", "DRILL_GPU": "pretended"}
    with Installation(tmp_path_factory.mktemp("lab"), OCRSITE_MOST_UPLOAD_MB="64", **drills) as lab:
        lab.inside.add_team("lab")
        yield lab
    assert "Traceback" not in lab.logs()


def trainer(processes):
    [process] = [process for process, queue in processes.items() if queue == "train"]
    return process


def are_gone(processes):
    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(is_gone, processes))


def refusal(site, *arguments):
    command = [*OCRSITE, *map(str, arguments)]
    ended = subprocess.run(
        command, env=site.environment, capture_output=True, text=True, timeout=60
    )
    assert (ended.returncode, ended.stdout) == (1, "")
    [line] = ended.stderr.splitlines()
    return line


def test_a_port_in_use_gives_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(Site(tmp_path / "home"), "serve", "--port", port)


def test_a_data_folder_that_cannot_be_written_gives_one_line(tmp_path):
    (tmp_path / "file").touch()
    line = refusal(Site(tmp_path / "file" / "home"), "serve", "--port", 0)
    assert f"Cannot write to the data folder {tmp_path}/file/home" in line


def test_a_second_server_on_one_folder_is_refused(lab):
    assert "Another ocrsite is serving" in refusal(lab, "serve", "--port", 0)


def test_a_socket_that_drops_and_comes_back_misses_nothing(lab, tmp_path):
    pk = lab.inside.enqueue("lab", "wait", until=str(tmp_path / "enough"), needs_gpu=True)
    with lab.following("lab", pk) as next_event:
        events = [next_event() for _ in range(6)]
    wait_for(lambda: lab.inside.job(pk)["last_event"] > 12)
    with lab.following("lab", pk, after=6) as next_event:
        events += [next_event() for _ in range(12)]
        (tmp_path / "enough").touch()
        while events[-1]["status"] != "done":
            events.append(next_event())
    assert [event["number"] for event in events] == list(range(1, len(events) + 1))
    wait_for(lambda: f"job={pk} done" in lab.logs())


def test_an_upload_past_the_limit_is_cut_off_early(lab):
    sent = []

    def gigabyte():
        for megabyte in range(1024):
            sent.append(megabyte)
            yield bytes(2**20)

    response = lab.client("lab").post("/t/lab/datasets/upload/", content=gigabyte())
    assert (response.status_code, response.text) == (
        413,
        "This upload is over the limit of 64.0\xa0MB.",
    )
    assert len(sent) < 128
    assert httpx.get(f"{lab.url}/healthz", trust_env=False).is_success


def test_a_backup_of_the_running_site_restores_into_a_new_folder_and_no_other(
    lab, glyphs, tmp_path
):
    lab.inside.add_team("kept")
    lab.wait_for_job(lab.inside.upload("kept", folder_zip(glyphs)))
    running = lab.inside.enqueue("kept", "wait", until=str(tmp_path / "enough"))
    lab.wait_for_job(running, "running")
    backup, copy = tmp_path / "backup.zip", Site(tmp_path / "copy")
    lab.ocrsite("backup", backup)
    (tmp_path / "enough").touch()
    assert backup.stat().st_mode & 0o777 == 0o600

    lab.ocrsite("restore", backup, "--home", copy.home)
    assert (copy.home / "secret_key").read_text() == (lab.home / "secret_key").read_text()
    with Inside(copy.environment) as inside:
        assert inside.outcomes("kept") == lab.inside.outcomes("kept")
        assert inside.job(running)["created_at"] == lab.inside.job(running)["created_at"]
        assert (inside.damaged_files(), inside.workers()) == ([], [])
    assert "already has accounts" in refusal(lab, "restore", backup)


def test_a_job_that_ends_with_no_outcome_is_not_left_running(lab):
    job = lab.wait_for_job(lab.inside.enqueue("lab", "forget"))
    assert job["error"] == "Its outcome could not be saved. It was tried 4 times."


def test_a_job_that_keeps_killing_its_process_fails_with_the_reason(lab):
    workers = lab.worker_processes()
    job = lab.wait_for_job(lab.inside.enqueue("lab", "die", crashes=MOST_CRASHES - 1))
    assert job["status"] == "failed"
    assert "killed, most likely for lack of memory" in job["error"]
    assert lab.worker_processes() == workers


def test_cancelling_stops_a_job_that_never_looks_up(lab):
    pk = lab.inside.enqueue("lab", "hang")
    wait_for(lambda: lab.inside.job(pk)["stage"] == "Hanging")
    child = trainer(lab.child_processes())
    lab.inside.cancel(pk)
    wait_for(lambda: are_gone([child]))
    assert lab.wait_for_job(lab.inside.enqueue("lab", "wait"))["status"] == "done"


def test_a_run_outlives_a_killed_worker_and_a_restart_with_the_same_weights(lab, glyphs):
    lab.wait_for_job(lab.inside.upload("lab", folder_zip(glyphs)))
    broken, unbroken = lab.inside.train("lab", "cnn", seeds=(3, 3), epochs=60, maps=(8, 8))

    def checkpoint_after(earlier):
        wait_for(lambda: lab.inside.job(broken)["checkpoint"] != earlier)

    checkpoint_after("")
    child = trainer(lab.child_processes())
    trainer(lab.worker_processes()).kill()
    wait_for(lambda: are_gone([child]))
    wait_for(lambda: lab.inside.job(broken)["attempt"] == 2)
    checkpoint_after(lab.inside.job(broken)["checkpoint"])

    [server] = lab.webs
    everything = server.process.children(recursive=True)
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(30) == 0
    wait_for(lambda: are_gone(everything))
    assert (lab.inside.job(broken)["status"], lab.inside.workers()) == ("queued", [])

    server.start()
    assert [lab.wait_for_job(pk)["attempt"] for pk in (broken, unbroken)] == [3, 1]
    points = [(event["data"] or {}).get("point") for event in lab.inside.events(broken)]
    fractions = [point["fraction"] for point in points if point]
    assert fractions.count(fractions[0]) == 1, "it began again instead of resuming"
    first, second = lab.inside.outcomes("lab")["run"]
    assert first == second


def test_nothing_is_left_behind_when_the_server_is_killed(lab):
    """This comes last, since it leaves the installation down."""
    lab.wait_until_healthy()
    everything = lab.process.children(recursive=True)
    assert len(everything) >= 4
    lab.process.kill()
    wait_for(lambda: are_gone(everything))
