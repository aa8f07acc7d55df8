"""Real PostgreSQL and Redis, two web processes and two workers.

With `weed` and `caddy` installed, it all runs again on S3, in separate folders, behind the proxy.
"""

import shutil
import ssl
import time

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.faults_long import Storm
from tests.glyphs import folder_zip, glyph, glyph_dataset, png
from tests.installation import Inside, Installation, TeamInstallation
from tests.journeys import steps
from tests.site import checked_page, wait_for

HAS_EXTRAS = bool(shutil.which("weed") and shutil.which("caddy"))
needs_extras = pytest.mark.skipif(not HAS_EXTRAS, reason="weed and caddy are not both installed")


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """Of an embedded installation with a dataset, a run and a report."""
    embedded = Installation(tmp_path_factory.mktemp("embedded"))
    with Inside(embedded.environment) as inside:
        inside.migrate()
        inside.add_team("lab")
        inside.upload("lab", folder_zip(glyph_dataset(per_class=20)))
        inside.run_jobs()
        inside.train("lab", "logistic")
        inside.run_jobs()
        inside.report("lab", preset="protocol")
        inside.run_jobs()
    embedded.ocrsite("backup", embedded.folder / "backup.zip")
    return embedded.folder / "backup.zip"


@pytest.fixture(
    scope="module", params=["shared disk", pytest.param("s3 and proxy", marks=needs_extras)]
)
def cluster(request, backup, tmp_path_factory):
    """It starts with the data of an embedded installation, moved here by `ocrsite restore`."""
    is_apart = request.param == "s3 and proxy"
    drills = {"DJANGO_SETTINGS_MODULE": "tests.drills.settings"}
    folder = tmp_path_factory.mktemp("cluster")
    with TeamInstallation(folder, s3=is_apart, proxy=is_apart, **drills) as cluster:
        cluster.ocrsite("restore", backup)
        yield cluster


def test_an_embedded_installation_moves_to_team_mode(cluster):
    assert cluster.inside.damaged_files() == []
    assert set(cluster.inside.visit_pages("lab").values()) == {200}
    [(now, then)] = cluster.inside.accuracies("lab")
    assert now == pytest.approx(then)
    cluster.inside.add_team("newcomers")
    [pk] = cluster.inside.train("lab", "logistic")
    assert cluster.wait_for_job(pk)["status"] == "done"
    assert len(cluster.inside.outcomes("lab")["run"]) == 2


def test_upload_train_compare_and_classify(cluster, browser):
    cluster.inside.add_team("ada")
    with checked_page(browser, ignore_https_errors=True) as page:
        heard = []
        page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(text))
        )
        cluster.sign_in(page, "ada")
        steps.import_dataset(page, steps.file("letters.zip", folder_zip(glyph_dataset("AB47", 60))))
        page.get_by_role("link", name="Train on it").click()
        steps.choose_recipes(page, {"logistic": {}, "cnn": {"Epochs": 15}})
        steps.train(page, runs=2)
        steps.wait_for_runs(page, 2)
        count = steps.click_cell(page.locator("#results plot-chart").first, "B", "B")
        expect(page.locator("#cell figure")).to_have_count(count)
        page.get_by_role("link", name="The model of cnn").click()
        page.get_by_role("link", name="Read a photo").click()
        on_paper = 255 - np.pad(glyph("4", np.random.default_rng(9), side_px=120), 60)
        answer = steps.read_photo(page, steps.file("four.png", png(on_paper)))
        expect(answer.locator("[data-text]")).to_have_text("4")
    assert any('"loss"' in text for text in heard)
    assert "Traceback" not in cluster.logs()


def test_the_proxy_passes_a_large_upload_and_the_workers_need_no_shared_disk(cluster):
    if not cluster.url.startswith("https://"):
        pytest.skip("this installation has no proxy")
    cluster.inside.add_team("bulk")
    [root] = cluster.folder.rglob("root.crt")
    trust = ssl.create_default_context(cafile=root)
    token = "x" * 32
    cookies = {"ocrsite_session": cluster.inside.session("bulk"), "ocrsite_csrf": token}
    headers = {"X-CSRFToken": token, "Origin": cluster.url}
    with httpx.Client(base_url=cluster.url, verify=trust, trust_env=False, timeout=120) as client:
        upload = {"url": "/t/bulk/datasets/upload/", "files": {"files": bytes(200 * 2**20)}}
        assert "Sign in to upload" in client.post(**upload).text
        client.cookies.update(cookies)
        response = client.post(**upload, headers=headers)
    assert response.headers["Location"].startswith("/imports/")
    assert "max-age" in response.headers["Strict-Transport-Security"]
    assert list(cluster.folder.glob("*/files")) == []
    assert list(cluster.folder.glob("train/cache/files/*.npy"))


def test_a_job_and_its_viewers_outlive_a_restart_of_the_database_and_of_redis(cluster, tmp_path):
    pk = cluster.inside.enqueue("lab", "wait", until=str(tmp_path / "enough"))
    cluster.wait_for_job(pk, "running")
    with cluster.following("lab", pk) as next_event:
        events = [next_event()]
        for server in (cluster.database, cluster.broker):
            server.stop()
        time.sleep(1)
        for server in (cluster.database, cluster.broker):
            server.start()
        cluster.wait_until_healthy()
        restarted_at = time.time()
        while events[-1]["at"] < restarted_at:
            events.append(next_event())
    assert [event["number"] for event in events] == list(range(1, len(events) + 1))
    (tmp_path / "enough").touch()
    assert cluster.wait_for_job(pk)["status"] == "done"


def test_killing_each_kind_of_process_loses_doubles_and_damages_nothing(cluster):
    if cluster.url.startswith("https://"):
        pytest.skip("the script talks to the web processes directly")
    wait_for(lambda: not cluster.inside.jobs(status__in=["queued", "running"]))
    storm = Storm(cluster, seed=0, epochs=5)
    storm.rage(kills=4)
    assert set(storm.kills) == {"worker", "child", "web", "broker"}
    assert storm.faults() == {"lost": 0, "doubled": 0, "stuck": 0, "damaged": 0}
