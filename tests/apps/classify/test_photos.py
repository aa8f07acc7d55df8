import json

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.datasets.models import DatasetVersion, TeamDataset
from apps.datasets.versions import version_open
from tests.photos import digits, saved, scene


@pytest.fixture
def model(world):
    return world.add_model(digits(), "digits")


@pytest.fixture
def post(world, model):
    def send(route="classify:classify", content=None, **fields):
        photo = SimpleUploadedFile("photo.jpg", content or saved(scene("2358")))
        url = reverse(route, args=["lab"])
        return world.client().post(url, {"photo": photo, "models": model.pk, **fields})

    return send


def test_several_models_answer_in_the_order_asked_and_nothing_is_stored(world, model, post):
    models = [model.pk, world.model.pk]
    stored = default_storage.listdir("")
    first, second = post(models=models).json()["answers"]
    assert (first["name"], first["text"], first["sure"]) == ("digits", "2358", True)
    assert [each["top"][0]["label"] for each in first["characters"]] == list("2358")
    assert set(second["text"]) <= set("AB47")
    assert default_storage.listdir("") == stored


def test_another_teams_model_does_not_answer(world, model, post):
    model.team = world.other_team
    model.save()
    assert post().status_code == 404


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"content": b"words"}, "not a JPEG"),
        ({"crop": "0,0,nan,1"}, "Crop: Enter a number"),
        ({"crop": "0,0,1"}, "left, top, width and height"),
        ({"quarter_turns": 7}, "Quarter turns"),
        ({"models": "digits"}, "valid UUID"),
        ({"models": ""}, "Choose a model"),
        ({"text": "23"}, "2 characters, but 4 were found"),
    ],
)
def test_bad_input_is_refused_with_its_cause(post, fields, cause):
    response = post(**fields)
    assert response.status_code == 400
    assert cause in response.text


def test_an_empty_crop_finds_nothing(post):
    assert post(crop="1,1,0,0", preview=True).json()["answers"][0]["text"] == ""


def test_corrected_characters_join_a_dataset_in_its_form(world, post):
    before = world.version
    labels = json.dumps([None, "B", None, "é"])
    assert post("classify:dataset_add", labels=labels, dataset=before.dataset_id).status_code == 200
    data = version_open(before.dataset.versions.get(number=2))
    assert data.images.shape == (before.images + 2, 20, 20)
    assert [data.classes[label] for label in data.labels[-2:]] == ["B", "é"]
    assert digits().predict(data.images[-2:]) == ["3", "8"]


def test_a_sheet_becomes_a_new_dataset(post):
    sheet = {"content": saved(scene("αααα\nββββ")), "text": "α\nβ"}
    (answer,) = post(**sheet).json()["answers"]
    labels = json.dumps([each["label"] for each in answer["characters"]])
    post("classify:dataset_add", labels=labels, name="Greek", **sheet)
    version = TeamDataset.objects.get(name="Greek").versions.get()
    assert (version.classes, version.counts) == (["α", "β"], [[3, 0, 1], [3, 0, 1]])


@pytest.mark.parametrize(
    ("labels", "name", "cause"),
    [
        (["2", "3"], "New", "another reading"),
        ([None] * 4, "New", "no characters to add"),
        (["2", " ", "5", "8"], "New", "needs a name"),
        (["2", "2", None, None], "New", "two classes"),
        ([1, 2, 3, 4], "New", "a label or null"),
        (list("2358"), "", "Choose a dataset"),
        (list("2358"), "Glyphs", "already has a dataset"),
    ],
)
def test_labels_that_cannot_be_added_leave_nothing_behind(post, labels, name, cause):
    assert cause in post("classify:dataset_add", labels=json.dumps(labels), name=name).text
    assert DatasetVersion.objects.count() == TeamDataset.objects.count() == 1


def test_without_models_the_page_says_what_to_do(world):
    assert "Train or upload one" in world.client().get("/t/lab/classify/").text
