from dataclasses import replace

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.teams.services import team_create
from apps.zoo.models import ModelEvaluation, ZooModel
from apps.zoo.store import model_open
from ocrsite.ml.families import RECIPES
from ocrsite.ml.training import train
from tests.glyphs import glyph_dataset, png
from tests.world import glyph_model, run_jobs


def url(route, thing):
    return reverse(f"zoo:{route}", args=[getattr(thing, "slug", thing.pk)])


def test_a_new_team_has_the_built_in_model(world):
    model = ZooModel.objects.get(team=team_create(name="New", user=world.owner))
    assert (model.name, model.built_in) == ("digits", True)
    assert world.client().get(model.get_absolute_url()).status_code == 200


def test_the_list_is_searched_at_a_constant_number_of_queries(world, django_assert_max_num_queries):
    for name in ["Alpha one", "Alpha two", "Beta", *"abcdefgh"]:
        world.add_model(glyph_model(), name)
    client = world.client()
    with django_assert_max_num_queries(8):
        client.get(url("model_list", world.team), {"sort": "error"})
    page = client.get(url("model_list", world.team), {"q": "glyphs alpha", "sort": "name"})
    assert [model.name for model in page.context["page"]] == ["Alpha one", "Alpha two"]


def test_the_catalogue_draws_every_recipe_or_says_why_not(world):
    tiny = world.add_version(glyph_dataset(side_px=8))
    response = world.client().get(url("recipe_list", world.team), {"version": tiny.pk})
    entries = {e["recipe"].name: e for f in response.context["families"] for e in f["entries"]}
    assert entries.keys() == RECIPES.keys()
    assert entries["cnn"]["diagram"][0].shape == "1×8×8"
    assert entries["thesis-cnn"]["refusal"]


def test_a_downloaded_model_uploads_into_another_team(world, glyphs):
    download = world.client("viewer").get(url("model_download", world.model))
    file = SimpleUploadedFile(download.filename, download.getvalue())
    card = world.client("outsider").post(
        url("model_upload", world.other_team), {"file": file}, follow=True
    )
    copy = card.context["model"]
    assert (copy.team, copy.name, copy.version) == (world.other_team, "A-model", None)
    np.testing.assert_array_equal(
        model_open(copy).probabilities(glyphs.images), glyph_model().probabilities(glyphs.images)
    )


def test_a_foreign_file_is_refused(world):
    file = SimpleUploadedFile("model.pt", b"\x80\x04 a pickle")
    response = world.client().post(url("model_upload", world.team), {"file": file})
    assert "not an ocrsite model file" in response.text
    assert not ZooModel.objects.exists()


def test_a_model_is_renamed(world):
    response = world.client().post(
        url("model_rename", world.model), {"name": " <b>x</b>"}, follow=True
    )
    assert "<h1>&lt;b&gt;x&lt;/b&gt;</h1>" in response.text


def test_exporting_to_onnx_is_one_job_whose_file_can_be_downloaded(world, glyphs):
    onnxruntime = pytest.importorskip("onnxruntime")
    model = world.add_model(
        train(glyphs, RECIPES["logistic-pixels"].with_settings({"penalty": 1e-3}))
    )
    client = world.client()
    assert client.get(url("model_onnx", model)).status_code == 404
    for _ in range(2):
        assert client.post(url("model_onnx_start", model)).status_code == 302
    run_jobs()
    session = onnxruntime.InferenceSession(client.get(url("model_onnx", model)).getvalue())
    (answer,) = session.run(None, {"images": glyphs.images[:4, None] / np.float32(255)})
    assert answer.argmax(axis=1).tolist() == [0, 1, 2, 3]


def test_an_answer_is_explained_for_a_datasets_image_and_for_a_photo(world, glyphs):
    page = url("model_explain", world.add_model(train(glyphs, RECIPES["knn"])))
    client = world.client("viewer")
    chosen = client.get(page, {"image": 121})
    photo = SimpleUploadedFile("7.png", png(255 - glyph_dataset("7", 1, side_px=64).images[0]))
    assert "Read as “B” and labelled “B”" in chosen.text
    assert "nearest training images" in chosen.text
    assert "Read as “7”" in client.post(page, {"photo": photo}).text
    assert client.get(page, {"image": 160}).status_code == 400


def test_the_embedding_is_of_a_model_of_the_same_team(world):
    page, model = url("version_embedding", world.version), world.model
    assert len(world.client().get(page, {"model": model.pk}).context["figure"]["data"]) == 4
    world.add_model(glyph_model())
    ZooModel.objects.filter(pk=model.pk).update(team=world.other_team)
    assert world.client().get(page, {"model": model.pk}).status_code == 404


def evaluate(world, data, **options):
    version = world.add_version(data, name="Other")
    started = world.client().post(
        url("evaluation_start", world.model), {"version": version.pk, **options}
    )
    run_jobs()
    return started


def test_an_evaluation_matches_classes_by_name_and_its_cells_hold_their_images(world):
    other = glyph_dataset("7XB", 8, seed=1)
    labels = other.labels.copy()
    labels[0] = 2
    page = evaluate(world, replace(other, labels=labels), every_image="on").url
    result = ModelEvaluation.objects.get()
    assert (result.images, result.right, result.of_unknown_class) == (16, 15, 8)
    cell = world.client().get(page, {"y": 1, "x": 3}, headers={"HX-Request": "true"})
    assert [image["index"] for image in cell.context["images"]] == [0]
    assert cell.context["gallery"].endswith("?images=0&to=7")
    assert "6.25%" in world.client().get(page).text
    assert world.client().get(page, {"y": 1, "x": 4}).status_code == 400


def test_an_evaluation_leaves_out_the_training_images(world, glyphs):
    evaluate(world, glyphs, every_image="on")
    result = ModelEvaluation.objects.get()
    assert (result.images, result.seen_in_training) == (40, 120)


def test_a_dataset_with_other_classes_is_refused_before_it_is_queued(world):
    assert "none of this model's classes" in evaluate(world, glyph_dataset("XY", 4)).text
    assert not ModelEvaluation.objects.exists()
