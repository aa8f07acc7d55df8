"""What a trained neocognitron does with distorted characters, and shows of itself."""

import numpy as np
import pytest
import torch

from ocrsite.ml import modelfile
from ocrsite.ml.dataset import DataSize, Split
from ocrsite.ml.distortions import warp
from ocrsite.ml.distortions.noise import gaussian_noise
from ocrsite.ml.errors import InputError
from ocrsite.ml.families import RECIPES
from ocrsite.ml.families.neocognitron import insight
from ocrsite.ml.families.neocognitron.speckle import despeckle
from ocrsite.ml.robustness.measuring import protocol_accuracies
from ocrsite.ml.tensors import to_pixels, to_tensor, to_unit
from ocrsite.ml.training import train
from tests.glyphs import glyph_dataset
from tests.monitors import Recorder
from tests.neocognitrons import small_neocognitron

UNSEEN = glyph_dataset(per_class=20, seed=1)
IMAGES = to_unit(to_tensor(UNSEEN.images))


def accuracy(model, images):
    return np.mean(model.probabilities(to_pixels(images)).argmax(axis=1) == UNSEEN.labels)


def test_holds_up_under_the_protocol():
    found = protocol_accuracies(small_neocognitron(), UNSEEN, np.arange(len(UNSEEN)))
    assert found.pop("overlay") > 0.7
    assert min(found.values()) > 0.9, found


def test_grain_does_no_harm():
    grainy = gaussian_noise(IMAGES, 30, torch.Generator().manual_seed(0))
    assert accuracy(small_neocognitron(), grainy) > 0.95


@pytest.mark.parametrize("angle_deg", [-55, 0, 40])
def test_tells_the_angle(angle_deg):
    estimates = small_neocognitron().angles_deg(to_pixels(warp(IMAGES, angle_deg=angle_deg)))
    assert np.median(estimates) == pytest.approx(angle_deg, abs=6)


def test_without_stacks_it_reads_only_upright_characters():
    recipe = RECIPES["neocognitron-classic"].with_settings({"top_cells": 100, "copies": 2})
    classic = train(glyph_dataset(), recipe)
    turned = warp(IMAGES, angle_deg=65)
    assert accuracy(classic, IMAGES) > 0.95
    assert accuracy(classic, turned) < 0.7 < 0.9 < accuracy(small_neocognitron(), turned)
    assert classic.angles_deg(UNSEEN.images) is None
    assert not any("orientation" in words for words in classic.classifier.built_in())


def test_skipping_the_search_for_sure_images_changes_no_score():
    network = small_neocognitron().classifier
    images = torch.cat([IMAGES, warp(IMAGES, angle_deg=50), IMAGES.maximum(IMAGES.roll(1, 0))])
    torch.testing.assert_close(network(images), network.read(images).scores, atol=1e-3, rtol=0)


def test_clean_thin_strokes_are_not_taken_for_speckle():
    strokes = torch.eye(28).maximum(torch.eye(28).flip(0))[None, None]
    assert torch.equal(despeckle(strokes), strokes)


def test_paper_recipe_learns_stage_by_stage_and_shows_its_features():
    data, recorder = glyph_dataset(per_class=12), Recorder()
    recipe = RECIPES["neocognitron-paper"].with_settings({"orientations": 4, "copies": 0})
    model = train(data, recipe, monitor=recorder)
    shown = {point.stage: len(point.pictures.images) for point in recorder.points if point.pictures}
    assert shown == {"Stage 1": 16, "Stage 2": 26, "Stage 3": 78}
    test = data.indices(Split.TEST)
    loaded = modelfile.loads(modelfile.dumps(model))
    assert (
        np.mean(loaded.probabilities(data.images[test]).argmax(axis=1) == data.labels[test]) > 0.9
    )


def test_cell_sees_nothing_outside_its_outlined_field():
    stages = small_neocognitron().classifier.stages
    side = stages.config.retina
    retina = torch.rand(1, 1, side, side, generator=torch.Generator().manual_seed(0))
    offsets = torch.arange(side) - (side - 1) / 2
    for name, reach in insight.reaches(stages).items():
        cells = stages.activity(retina)[name].shape[-1]
        x, y = ((index - (cells - 1) / 2) * reach.spacing for index in (1, cells // 2))
        distance = torch.hypot(offsets - x, offsets[:, None] - y)

        def fires(lit, name=name, cells=cells):
            return stages.activity(retina * lit)[name][0, :, cells // 2, 1].max() > 0.01

        assert fires(distance < reach.radius / 2), name
        assert not fires(distance > reach.radius), name


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"s_stacks": (1, 4, 4)}, "fields needs as many"),
        ({"fields": (4, 3)}, "odd"),
        ({"c_stacks": (2, 4)}, "more c_stacks"),
        ({"sides": (13, 14)}, "cannot grow"),
        ({"s_stacks": (1, 500)}, "1024 planes"),
        ({"top": "winner", "top_cells": 3}, "at least 10 top_cells"),
    ],
)
def test_settings_that_cannot_work_say_why(settings, reason):
    with pytest.raises(InputError, match=reason):
        RECIPES["neocognitron"].with_settings(settings).config.resolve(DataSize(500, 10, 28, 28))


def test_file_whose_top_stage_does_not_fit_together_is_refused():
    model = modelfile.loads(modelfile.dumps(small_neocognitron()))
    cells = model.classifier.top.scout.cells
    cells.weights = cells.weights[:, :-1]
    with pytest.raises(InputError):
        modelfile.loads(modelfile.dumps(model))
