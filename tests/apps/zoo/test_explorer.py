import base64
import re

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from ocrsite.ml import modelfile
from ocrsite.ml.distortions import warp
from ocrsite.ml.tensors import to_pixels, to_tensor, to_unit
from tests.glyphs import glyph, glyph_dataset, png
from tests.neocognitrons import small_neocognitron

A, B, FOUR, SEVEN = range(120, 124)
"""Test images of the world's dataset."""


@pytest.fixture
def model(world):
    return world.add_model(small_neocognitron())


@pytest.fixture
def look(world, model):
    client = world.client("viewer")
    return lambda **data: client.post(reverse("zoo:explorer_look", args=[model.pk]), data)


def test_answers_as_the_model_does_for_the_turned_image(look):
    found = look(image=FOUR, angle=50).json()
    turned = to_pixels(warp(to_unit(to_tensor(glyph_dataset().images[[FOUR]])), angle_deg=50))
    assert found["answers"][0] == [
        "4",
        pytest.approx(small_neocognitron().probabilities(turned).max()),
    ]
    assert found["angle"] == pytest.approx(50, abs=15)


def test_quarter_turn_moves_the_activity_along_each_stack(look):
    before, after = (
        np.frombuffer(base64.b64decode(look(image=A, angle=angle).json()["planes"]["C2"]), np.uint8)
        .reshape(4, 12, 6, 6)
        .astype(int)
        for angle in (0, 90)
    )
    assert before.max() == 255
    assert np.abs(np.roll(np.rot90(before, axes=(2, 3)), 3, axis=1) - after).mean() < 2


def test_names_both_overlaid_characters(look):
    found = look(image=B, overlay=SEVEN).json()
    assert found["pair"]
    assert {name for name, _ in found["answers"][:2]} == {"B", "7"}


def test_reads_a_drawing(look):
    drawing = png(~glyph("7", np.random.default_rng(0), side_px=200))
    assert look(drawing=SimpleUploadedFile("d.png", drawing)).json()["answers"][0][0] == "7"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ({}, "Pick a character"),
        ({"image": 10**30}, "There is no image"),
        ({"image": 0, "scale": 0}, "Scale"),
        ({"drawing": SimpleUploadedFile("d.png", b"text")}, "image"),
        ({"drawing": SimpleUploadedFile("d.png", bytes(2**21))}, "over 1 MiB"),
    ],
)
def test_bad_request_says_why(look, data, reason):
    response = look(**data)
    assert response.status_code == 400
    assert reason in response.text


def test_address_holds_the_view(world, model):
    page = world.client().get(reverse("zoo:explorer", args=[model.pk]), {"image": 7, "angle": -30})
    assert 'value="7" checked' in page.text
    assert page.context["sliders"]["angle"].value() == -30


def test_other_families_are_refused(world):
    response = world.client().get(reverse("zoo:explorer", args=[world.model.pk]))
    assert "is a logistic" in response.text


def test_draw_turn_and_point_at_a_cell(page, account, tmp_path):
    (file := tmp_path / "glyphs.safetensors").write_bytes(modelfile.dumps(small_neocognitron()))
    page.goto(f"/t/{account}/models/upload/")
    page.get_by_label("Model file").set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("link", name="Explorer").click()

    page.wait_for_load_state()
    page.get_by_role("radio", name="Draw").check()
    pad = page.locator("draw-pad canvas").bounding_box()
    page.mouse.move(pad["x"] + 90, pad["y"] + 30)
    page.mouse.down()
    page.mouse.move(pad["x"] + 170, pad["y"] + 30, steps=3)
    page.mouse.move(pad["x"] + 115, pad["y"] + 145, steps=3)
    page.mouse.up()
    expect(page.locator("#verdict")).to_contain_text("Read as “7”")
    page.get_by_label("Turn", exact=True).fill("-45")
    expect(page.locator("#verdict")).to_have_text(re.compile("“7”, turned [345].° to the right"))
    expect(page).to_have_url(re.compile(r"\?image=\d+&angle=-45$"))

    field = page.locator(".receptive").first
    page.locator("[data-name=S1] canvas").hover()
    small = float(field.get_attribute("r"))
    page.get_by_role("group", name="Planes of S2").press("ArrowRight")
    assert 0 < small < float(field.get_attribute("r"))
    expect(page.locator("#cell-S2")).to_contain_text("Stack 1 at 0°")
