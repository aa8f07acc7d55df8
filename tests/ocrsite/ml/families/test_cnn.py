from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from ocrsite.ml.dataset import DataSize, Split
from ocrsite.ml.distortions import warp
from ocrsite.ml.errors import InputError
from ocrsite.ml.evaluation import evaluate
from ocrsite.ml.families import RECIPES
from ocrsite.ml.families.cnn import Cnn
from ocrsite.ml.families.cnn.augmentation import Augmentation
from ocrsite.ml.families.cnn.config import CnnConfig
from ocrsite.ml.families.cnn.layout import lay_out
from ocrsite.ml.families.cnn.network import ModernBlock
from ocrsite.ml.tensors import to_pixels, to_tensor, to_unit
from ocrsite.ml.training import train
from tests.glyphs import glyph_dataset
from tests.monitors import Crashing, Recorder

MODERN = [
    name
    for name, recipe in RECIPES.items()
    if isinstance(recipe.config, CnnConfig) and recipe.config.form == "modern"
]
MNIST = DataSize(60_000, 10, 28, 28)


def small(**settings):
    return RECIPES["cnn"].with_settings(
        {"maps": (8, 16, 16), "hidden": 32, "batch": 32, "epochs": 8, **settings}
    )


def accuracy(model, dataset):
    return evaluate(model, dataset, dataset.indices(Split.TEST)).scores.accuracy


def build(recipe, size):
    return Cnn(recipe.config.resolve(size), size).eval()


@pytest.fixture(scope="module")
def model(glyphs):
    return train(glyphs, small())


@given(st.sampled_from(MODERN), st.integers(1, 128), st.integers(1, 128), st.integers(2, 500))
def test_modern_recipes_fit_any_image_size_as_their_diagram_says(name, height, width, classes):
    size = DataSize(5 * classes, classes, height, width)
    cnn = build(RECIPES[name].with_settings({"members": 1, "widen": 0.25}), size)
    image = torch.rand(1, 1, height, width)
    assert cnn.scores(image).shape == (1, classes)
    assert cnn.networks[0].blocks(image).shape[1:] == cnn.layers()[-3].shape


@given(st.integers(8, 128), st.integers(8, 128))
def test_first_convolution_reads_the_last_row_and_column(height, width):
    size = DataSize(100, 2, height, width)
    first = CnnConfig().resolve(size).convolutions(size)[0]
    for side, grid, padding in zip((height, width), first.grid, first.padding, strict=True):
        assert (grid - 1) * first.stride + first.kernel - padding >= side


def test_more_images_get_more_steps_but_fewer_epochs():
    counts = np.array([50, 5_000, 60_000, 10_000_000])
    epochs = np.array([CnnConfig().resolve(replace(MNIST, images=n)).epochs for n in counts])
    assert (np.diff(epochs) < 0).all()
    assert (np.diff(epochs * counts) > 0).all()
    assert epochs.min() >= 1


@pytest.mark.parametrize(
    ("name", "side", "classes", "shapes"),
    [
        ("thesis-cnn", 28, 10, [(12, 24, 24), (12, 12, 12), (24, 8, 8), (24, 4, 4), (10,)]),
        ("thesis-plates-cnn", 16, 34, [(20, 10, 10), (50, 4, 4), (50, 2, 2), (34,)]),
    ],
)
def test_thesis_recipes_have_the_thesis_layers(name, side, classes, shapes):
    cnn = build(RECIPES[name], DataSize(1000, classes, side, side))
    assert [layer.shape for layer in cnn.layers()[1:]] == shapes


def test_thesis_form_learns(glyphs):
    recipe = RECIPES["thesis-cnn"].with_settings({"maps": (4, 8), "batch": 8, "epochs": 50})
    assert accuracy(train(glyphs, recipe), glyphs) > 0.9


@pytest.mark.parametrize(
    ("name", "settings", "size", "message"),
    [
        ("thesis-cnn", {}, DataSize(100, 10, 8, 8), "5×5 kernel, but only 2×2 pixels"),
        ("cnn", {"pools": (2, 2)}, MNIST, "one value for each of the 3 convolutions"),
        ("cnn", {"maps": (1024,), "hidden": 4096}, MNIST, "weights, and the limit is"),
        ("cnn", {"maps": (1024, 8), "batch": 4096}, MNIST, r"A batch of \d+ would fit"),
    ],
)
def test_settings_that_cannot_work_say_why(name, settings, size, message):
    with pytest.raises(InputError, match=message):
        RECIPES[name].with_settings(settings).config.resolve(size)


def test_folding_the_norm_changes_no_feature_map():
    torch.manual_seed(0)
    block = ModernBlock(lay_out([(6, 3, 1, 2)], 9, 9, may_pad=True)[0]).eval()
    block.norm.mean.normal_()
    block.norm.variance.uniform_(0.1, 3)
    torch.nn.init.normal_(block.norm.bias)
    images = torch.rand(5, 1, 9, 9)
    unfolded = block.norm(block.pool(block.convolution(images))).relu()
    torch.testing.assert_close(block(images), unfolded)


def test_committee_resumes_in_any_stage_to_the_same_model(glyphs):
    recipe = small(members=2, epochs=4)
    recorder, crashing = Recorder(), Crashing(every=5)
    unbroken = train(glyphs, recipe, monitor=recorder)
    resumed = crashing.survive(lambda: train(glyphs, recipe, monitor=crashing))
    assert crashing.offered >= 4
    states = (each.classifier.state_dict() for each in (resumed, unbroken))
    torch.testing.assert_close(*states, atol=0, rtol=0)
    assert resumed.temperature == unbroken.temperature
    fractions = [point.fraction for point in recorder.points]
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    assert len({point.stage for point in recorder.points}) == 4
    first, second = (network.output.weight for network in unbroken.classifier.networks)
    assert not torch.allclose(first, second)


@pytest.mark.parametrize("per_class", [1, 2])
def test_learns_from_one_or_two_images_a_class(glyphs, per_class):
    assert accuracy(train(glyphs, small(epochs=40), per_class=per_class), glyphs) > 0.7


def test_robust_training_reads_turned_images(glyphs, model):
    robust = train(glyphs, small(robust=True, epochs=40))
    turned = to_pixels(warp(to_unit(to_tensor(glyphs.images)), angle_deg=55))
    robust_errors, plain_errors = (
        (each.probabilities(turned).argmax(axis=1) != glyphs.labels).sum()
        for each in (robust, model)
    )
    assert robust_errors < plain_errors / 2
    assert "impulse noise" in robust.classifier.trained_with()
    assert "impulse noise" not in model.classifier.trained_with()


@pytest.mark.parametrize("robust", [False, True])
def test_only_robust_training_marks_blank_paper(robust):
    varied = Augmentation(1, robust)(torch.zeros(64, 1, 9, 14), torch.Generator(), 0)
    assert varied.any() == robust
    assert 0 <= varied.min() <= varied.max() <= 1


def test_fine_tuning_matches_classes_by_name_and_remembers_what_was_seen(model):
    before = model.classifier.networks[0].output.weight.clone()
    other = glyph_dataset("7XA", per_class=8, side_px=24, seed=1)
    barely = RECIPES["cnn"].with_settings({"epochs": 1, "learning_rate": 1e-9})
    tuned = train(other, barely, start_from=model)
    assert (tuned.classes, tuned.form) == (("7", "X", "A"), model.form)
    rows = tuned.classifier.networks[0].output.weight
    torch.testing.assert_close(rows[[0, 2]], before[[3, 0]])
    assert set(tuned.seen) == {*model.seen, *other.hashes[other.split != Split.TEST]}
    assert accuracy(train(other, small(epochs=20), start_from=model), other) == 1
    assert model.classifier.networks[0].output.weight.equal(before)


def test_only_a_cnn_starts_from_a_cnn(glyphs, model):
    with pytest.raises(InputError, match="Only a cnn"):
        train(glyphs, RECIPES["knn"], start_from=model)
    with pytest.raises(InputError, match="only from another"):
        train(glyphs, small(), start_from=train(glyphs, RECIPES["knn"]))


def test_shows_its_filters_and_the_feature_maps_of_an_image(glyphs, model):
    (filters,) = model.classifier.exhibits(model.classes)
    assert filters.images.shape == (8, 5, 5)
    maps, others = (model.explain(image) for image in glyphs.images[:2])
    assert [each.images.shape for each in maps] == [(8, 16, 16), (16, 7, 7), (16, 5, 5)]
    assert not np.allclose(maps[-1].images, others[-1].images)
    assert model.embeddings(glyphs.images[:3]).shape == (3, 32)
