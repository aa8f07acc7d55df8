import json

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.common.files import file_path
from apps.experiments.models import Run
from apps.experiments.plans import RunPlan
from tests.glyphs import folder_zip, glyph, glyph_dataset, png
from tests.world import run_jobs


def photo(character):
    on_paper = 255 - np.pad(glyph(character, np.random.default_rng(9), side_px=120), 60)
    return SimpleUploadedFile(f"{character}.png", png(on_paper))


def start(api, world, status=201, **asked):
    body = {"version_id": world.version.pk, "recipes": [{"name": "knn"}], **asked}
    return api.post("teams/lab/experiments", body, status)


def test_an_upload_becomes_a_dataset_under_the_options_given(api):
    files = SimpleUploadedFile("letters.zip", folder_zip(glyph_dataset("AB", 10)))
    options = json.dumps({"size": 16, "class_names": {"A": "=1+1"}})
    queued = api.upload("teams/lab/datasets", 202, files=files, name="<b>x</b>", options=options)
    assert (queued["job"]["status"], queued["version"]) == ("queued", None)
    run_jobs()
    done = api.get(f"imports/{queued['id']}")
    version = done["version"]
    assert done["assumptions"]
    assert (version["name"], version["classes"]) == ("<b>x</b>", ["=1+1", "B"])
    assert (version["width"], version["images"], sum(version["splits"].values())) == (16, 20, 20)
    assert api.get("teams/lab/datasets")["items"] == [version]
    assert api.get(f"datasets/{version['dataset_id']}/versions")["items"] == [version]


def test_an_upload_that_is_no_dataset_fails_its_job_with_the_reason(api):
    queued = api.upload("teams/lab/datasets", 202, files=SimpleUploadedFile("a.txt", b"Dear Sir"))
    run_jobs()
    failed = api.get(f"imports/{queued['id']}")
    assert (failed["job"]["status"], failed["version"]) == ("failed", None)
    assert "a.txt" in failed["job"]["error"]


def test_a_recipe_can_be_started_with_the_settings_that_it_lists(api, world):
    listed = {each["name"]: each["settings"] for each in api.get("recipes", limit=200)["items"]}
    recipes = [{"name": name, "settings": listed[name]} for name in ("cnn", "knn", "mlp", "svm")]
    assert start(api, world, recipes=recipes)["runs"] == 4
    assert api.get("recipes/cnn")["settings_schema"]["properties"].keys() == listed["cnn"].keys()


def test_an_experiment_multiplies_out_sweeps_sizes_and_seeds(api, world):
    recipes = [{"name": "cnn", "settings": {"maps": [8, 8]}, "sweep": {"epochs": [2, 3, "3"]}}]
    started = start(api, world, recipes=recipes, sizes=[5, None], seeds=2, first_seed=7)
    assert (started["runs"], started["active"], started["done"]) == (8, 8, 0)
    runs = api.get(f"experiments/{started['id']}/runs")["items"]
    made = {(run["config"]["epochs"], run["per_class"], run["seed"]) for run in runs}
    assert made == {
        (epochs, size, seed) for epochs in (2, 3) for size in (5, None) for seed in (7, 8)
    }
    assert {(run["accuracy"], run["accuracy_interval"]) for run in runs} == {(None, None)}
    assert api.post(f"experiments/{started['id']}/cancel")["active"] == 0


def test_a_range_is_sampled_in_the_type_of_its_setting(api, world):
    sweep = {"epochs": {"low": 2, "high": 50}, "momentum": {"low": 0, "high": 0.5}}
    start(api, world, recipes=[{"name": "cnn", "sweep": sweep}], samples=6)
    drawn = [run.settings for run in Run.objects.all()]
    assert len({each["momentum"] for each in drawn}) == 6
    assert all(2 <= each["epochs"] <= 50 and 0 <= each["momentum"] <= 0.5 for each in drawn)


@pytest.mark.parametrize(
    ("asked", "status", "cause"),
    [
        ({"seed": 1}, 422, "seed: Extra inputs are not permitted."),
        ({"seeds": 51}, 422, "seeds: Ensure this value is less than or equal to 50."),
        ({"sizes": [0]}, 422, "sizes.0: Ensure this value is greater than or equal to 1."),
        ({"recipes": []}, 422, "recipes: List should have at least 1 item"),
        ({"recipes": [{"name": "knn"}, {"name": "cnm"}]}, 400, "There is no recipe 'cnm'."),
        ({"recipes": [{"name": "cnn", "settings": {"epoch": 1}}]}, 400, "no setting 'epoch'"),
        ({"recipes": [{"name": "cnn", "sweep": {"epochs": [1, -1]}}]}, 400, "cnn.epochs: "),
        ({"recipes": [{"name": "cnn", "sweep": {"epochs": [{}]}}]}, 400, "cnn.epochs: "),
        ({"recipes": [{"name": "cnn", "sweep": {"epochs": {"low": 3, "high": 2}}}]}, 400, "range"),
        (
            {"recipes": [{"name": "cnn", "sweep": {"epochs": {"low": 2, "high": 3}}}]},
            400,
            "samples",
        ),
        ({"seeds": 50, "sizes": [1, 2, 3, 4, 5]}, 400, "That makes 250 runs"),
        ({"name": "a\0"}, 400, "Null characters"),
        ({"name": "\ud800"}, 400, "Cannot parse"),
        ({"start_from_id": "0" * 32}, 404, "The team “lab” has no model 0000"),
    ],
)
def test_a_wrong_experiment_names_the_cause_and_queues_nothing(asked, status, cause, api, world):
    assert cause in start(api, world, status, **asked)["detail"]
    assert not Run.objects.exists()


def test_a_run_is_followed_to_its_metrics_and_its_model(api, world):
    run = world.add_experiment(RunPlan("cnn", {"maps": (8, 8), "epochs": 3})).runs.get()
    job = f"jobs/{run.job_id}"
    assert api.get(job)["waiting"].startswith("No worker is there")
    assert "queued" in api.get(f"runs/{run.pk}/metrics", 409)["detail"]
    assert api.post(f"{job}/cancel")["status"] == "cancelled"
    assert api.post(f"{job}/retry")["is_active"]
    run_jobs()

    events = api.get(f"{job}/events", after=2, limit=200)["items"]
    assert [event["number"] for event in events] == list(range(3, len(events) + 3))
    assert any("point" in (event["data"] or {}) for event in events)
    assert events[-1]["status"] == "done"
    assert str(run.job_id) in [e["id"] for e in api.get("teams/lab/jobs", status="done")["items"]]
    assert api.get("teams/lab/jobs", status="failed")["count"] == 0

    result, metrics = api.get(f"runs/{run.pk}"), api.get(f"runs/{run.pk}/metrics")
    right = sum(count for truth, answer, count in metrics["confusion"] if truth == answer)
    low, high = result["accuracy_interval"]
    assert low <= result["accuracy"] == pytest.approx(right / result["tested"])
    assert result["accuracy"] <= high
    assert sum(each["true_positives"] for each in metrics["per_class"]) == right
    assert metrics["curves"][-1]["fraction"] == 1

    run.refresh_from_db()
    download = api.client.get(f"/api/v1/models/{result['model_id']}/file")
    assert download.getvalue() == file_path(run.model.file.name).read_bytes()


def test_a_report_is_requested_and_fetched(api, world):
    asked = {"version_id": world.version.pk, "model_ids": [world.model.pk], "preset": "protocol"}
    refused = api.post("teams/lab/reports", asked | {"ranges": {"melt": [0, 1]}}, 400)
    assert "There is no distortion 'melt'" in refused["detail"]
    report = api.post("teams/lab/reports", asked | {"ranges": {"rotation": [0, 90]}}, 202)
    assert "not finished" in api.get(f"reports/{report['id']}/results", 409)["detail"]
    run_jobs()
    results = api.get(f"reports/{report['id']}/results", level=0.6)
    [(name, curve)] = results["models"][0]["curves"].items()
    assert (name, results["level"], curve["severities"][-1]) == ("rotation", 0.6, 90)
    assert curve["accuracies"][0] > 0.6 > curve["accuracies"][-1]


def test_photos_are_read_at_once_and_a_bad_one_is_named(api, world):
    path = f"models/{world.model.pk}/classify"
    read = api.upload(path, photos=[photo("4"), photo("A")], single=True)["photos"]
    assert [(each["file"], each["text"]) for each in read] == [("4.png", "4"), ("A.png", "A")]
    bad = SimpleUploadedFile("notes.png", b"no image")
    assert api.upload(path, 400, photos=[photo("4"), bad])["detail"].startswith("notes.png: ")
    assert "left, top, width" in api.upload(path, 400, photos=photo("4"), crop="0,1")["detail"]
    assert "Start a batch" in api.upload(path, 400, photos=[*map(photo, "4" * 21)])["detail"]


def test_a_batch_answers_for_every_file(api, world):
    photos = [photo("7"), SimpleUploadedFile("bad.png", b"no image")]
    batch = api.upload(f"models/{world.model.pk}/batches", 202, photos=photos, single=True)
    api.get(f"batches/{batch['id']}/photos", 409)
    run_jobs()
    seven, bad = api.get(f"batches/{batch['id']}/photos")["items"]
    assert (seven["text"], bad["verdict"]) == ("7", "failed")
