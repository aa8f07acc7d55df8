"""What every family must do. Registering one is enough to have it tested."""

import threading
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch

from ocrsite.ml import modelfile
from ocrsite.ml.dataset import Dataset, DataSize, Split
from ocrsite.ml.evaluation import evaluate
from ocrsite.ml.families import FAMILIES, RECIPES
from ocrsite.ml.progress import FractionMonitor
from ocrsite.ml.training import train
from tests.glyphs import glyph_dataset
from tests.monitors import Recorder

SHORTER = {
    "boosting": {"rounds": 10},
    "cnn": {"maps": (8, 16, 16), "batch": 32, "epochs": 8},
    "forest": {"trees": 10},
    "logistic": {"path_length": 10},
    "mlp": {"epochs": 8},
    "neocognitron": {"copies": 0, "orientations": 4, "pairs": False, "top_cells": 32},
}
GLYPHS = glyph_dataset(per_class=24)

every_family = pytest.mark.parametrize("family", sorted(FAMILIES))


def fit(family, dataset=GLYPHS, **options):
    recipe = RECIPES[family].with_settings(SHORTER.get(family, {}))
    return train(dataset, recipe, device=torch.device("cpu"), **options)


@cache
def fitted(family):
    recorder = Recorder()
    return fit(family, monitor=recorder), recorder.points


@every_family
def test_learns_and_is_about_as_sure_as_it_is_right(family):
    model, _ = fitted(family)
    scores = evaluate(model, GLYPHS, GLYPHS.indices(Split.TEST)).scores
    assert scores.accuracy > 0.85
    assert scores.probabilities.max(axis=1).mean() == pytest.approx(scores.accuracy, abs=0.15)
    np.testing.assert_allclose(scores.probabilities.sum(axis=1), 1, atol=1e-5)


@every_family
def test_reports_from_start_to_end(family):
    model, points = fitted(family)
    fractions = [point.fraction for point in points]
    assert fractions == sorted(fractions)
    assert fractions[0] < 0.1
    assert fractions[-1] == 1
    assert model.provenance.validation_accuracy in [point.accuracy for point in points]


@pytest.mark.parametrize("family", ["cnn", "logistic", "mlp"])
def test_even_a_short_descent_has_whole_curves(family):
    _, points = fitted(family)
    assert sum(point.accuracy is not None for point in points) >= 10
    assert max(point.fraction for point in points if point.loss) == 1
    assert min(point.gradient_norm or 1 for point in points) > 1e-6


@every_family
def test_loaded_model_gives_the_same_scores(family):
    model, _ = fitted(family)
    loaded = modelfile.loads(modelfile.dumps(model))
    assert (loaded.classes, loaded.provenance) == (model.classes, model.provenance)
    assert loaded.classifier.config == model.classifier.config
    np.testing.assert_array_equal(loaded.seen, model.seen)
    np.testing.assert_allclose(
        loaded.probabilities(GLYPHS.images), model.probabilities(GLYPHS.images), atol=1e-6
    )


@every_family
def test_repeats_with_its_seed_whatever_the_test_split_holds(family):
    model, _ = fitted(family)
    is_test = GLYPHS.split == Split.TEST
    other_test_split = replace(
        GLYPHS,
        images=np.where(is_test[:, None, None], 255 - GLYPHS.images, GLYPHS.images),
        labels=np.where(is_test, 0, GLYPHS.labels),
    )
    again = fit(family, other_test_split)
    states = (each.classifier.state_dict() for each in (again, model))
    torch.testing.assert_close(*states, atol=0, rtol=0)
    assert again.temperature == model.temperature


@every_family
def test_an_answer_does_not_depend_on_the_images_beside_it(family):
    model, _ = fitted(family)
    together = model.probabilities(GLYPHS.images)
    np.testing.assert_allclose(model.probabilities(GLYPHS.images[5:6]), together[5:6], atol=2e-3)
    assert model.probabilities(GLYPHS.images[:0]).shape == (0, 4)


@every_family
def test_cancels_midway_and_leaves_no_thread(family):
    class CancelledError(Exception):
        pass

    def cancel_midway(fraction):
        if 0 < fraction < 1:
            raise CancelledError

    threads = threading.active_count()
    with pytest.raises(CancelledError):
        fit(family, monitor=FractionMonitor(cancel_midway))
    assert threading.active_count() <= threads


@every_family
def test_shows_itself(family):
    model, _ = fitted(family)
    assert model.classifier.layers()[-1].shape == (4,)
    assert len(model.embeddings(GLYPHS.images[:3])) == 3
    for exhibit in [*model.classifier.exhibits(model.classes), *model.explain(GLYPHS.images[0])]:
        assert exhibit.title
        values = exhibit.images if hasattr(exhibit, "images") else [*exhibit.series.values()]
        assert np.isfinite(values).all()


@every_family
@pytest.mark.parametrize(
    ("shape", "class_sizes", "ink"),
    [((8, 8), (1, 1), 255), ((128, 100), (1, 9, 2), 255), ((12, 12), (3, 3), 0)],
    ids=["one tiny image a class", "large and uneven", "blank"],
)
def test_awkward_data_gives_a_usable_model(family, shape, class_sizes, ink):
    labels = np.repeat(np.arange(len(class_sizes)), class_sizes)
    images = np.random.default_rng(0).integers(0, ink + 1, (len(labels), *shape), np.uint8)
    classes = tuple("abc"[: len(class_sizes)])
    model = fit(family, Dataset(images, labels, np.zeros(len(labels), np.uint8), classes))
    probabilities = modelfile.loads(modelfile.dumps(model)).probabilities(images)
    assert probabilities.shape == (len(labels), len(classes))
    assert np.isfinite(probabilities).all()


@every_family
@pytest.mark.parametrize(
    "size", [DataSize(10, 2, 8, 8), DataSize(2500, 500, 128, 128), DataSize(10**7, 10, 28, 28)]
)
def test_defaults_resolve_for_any_dataset_and_only_once(family, size):
    config = RECIPES[family].config.resolve(size)
    assert type(config).model_validate(config.model_dump()).resolve(size) == config
