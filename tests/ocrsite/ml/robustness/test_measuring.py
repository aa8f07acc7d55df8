import io
from dataclasses import replace

import numpy as np

from ocrsite.ml.dataset import Split
from ocrsite.ml.evaluation import evaluate
from ocrsite.ml.families import find_recipe
from ocrsite.ml.model import TrainedModel
from ocrsite.ml.robustness import stimuli
from ocrsite.ml.robustness.measuring import measure
from ocrsite.ml.robustness.plan import CLEAN, Point
from ocrsite.ml.robustness.presets import make_plan
from ocrsite.ml.robustness.reportfile import ReportFile
from ocrsite.ml.robustness.scoring import is_right
from ocrsite.ml.robustness.stimuli import Stimuli
from ocrsite.ml.training import train
from tests.glyphs import glyph_dataset
from tests.world import glyph_model

NOISY = {"noise": (0, 60), "overlay": (0, 100)}


def report(models, dataset, ranges=NOISY, **choices):
    file = io.BytesIO()
    plan = make_plan("protocol", dataset.images.shape[1], ranges=ranges, **choices)
    measure([("m", model) for model in models], dataset, dataset.indices(Split.TEST), plan, file)
    return ReportFile(file)


def knn(dataset):
    return train(dataset, find_recipe("knn"))


def test_severity_zero_is_the_test_accuracy_even_with_a_sample(glyphs):
    labels = np.where(np.arange(len(glyphs)) % 7, glyphs.labels, 0)
    flawed = replace(glyphs, labels=labels)
    results = report([glyph_model()], flawed, most_images=20).results
    accuracy = evaluate(glyph_model(), flawed, flawed.indices(Split.TEST)).scores.accuracy
    assert results.curve(results.plan.sweeps[0], 0)[0] == accuracy < 1
    assert (results.test_images, results.sampled_images) == (40, 20)


def test_models_see_the_same_images_and_the_seed_makes_them_again(glyphs, monkeypatch):
    shown, probabilities = [], TrainedModel.probabilities

    def watched(model, images):
        shown.append(images)
        return probabilities(model, images)

    models = [glyph_model(), knn(glyphs)]
    monkeypatch.setattr(TrainedModel, "probabilities", watched)
    monkeypatch.setattr(stimuli, "BATCH_PIXELS", 16 * 20 * 20)
    file = report(models, glyphs, seed=3)
    again, other = (Stimuli(glyphs, file.test, file.sample, seed) for seed in (3, 4))
    points = file.results.plan.points.values()
    for point, first, second in zip(points, shown[::2], shown[1::2], strict=True):
        np.testing.assert_array_equal(first, second)
        np.testing.assert_array_equal(again.images(point, file.sample[[33, 2]]), first[[33, 2]])
        assert np.array_equal(other.images(point), first) == (point == CLEAN)


def test_images_that_any_model_trained_on_or_cannot_name_are_left_out_and_counted(glyphs):
    split = glyphs.split.copy()
    split[-8:] = Split.TRAIN
    leaky = knn(replace(glyphs, split=split).take(np.flatnonzero(glyphs.labels != 0)))
    file = report([glyph_model(), leaky], glyphs)
    results = file.results
    assert (results.seen_in_training, results.of_unknown_class, results.test_images) == (6, 10, 24)
    assert file.test.max() < len(glyphs) - 8


def test_a_model_of_another_size_and_class_order_shares_a_report_and_feels_a_shift(glyphs):
    larger = knn(glyph_dataset("74BAZ", side_px=32, seed=1))
    results = report([glyph_model(), larger], glyphs, {"shift": (0, 10)}).results
    curve = results.curve(results.plan.sweeps[0], 1)
    assert curve[0] > 0.9
    assert curve[10] < 0.6


def test_an_overlay_is_right_only_if_the_top_two_name_both(glyphs):
    answers = np.array([[0, 1], [1, 0], [0, 2], [2, 1]])
    assert is_right(np.array([[0, 1]] * 4), answers).tolist() == [True, True, False, False]
    test = glyphs.indices(Split.TEST)
    first, second = Stimuli(glyphs, test, test, 0).truth(Point(trial="overlay")).T
    assert (first != second).all()


def test_one_class_gives_a_report_without_overlays(glyphs):
    plan = report([glyph_model()], glyphs.take(np.flatnonzero(glyphs.labels == 1))).results.plan
    assert [sweep.name for sweep in plan.sweeps] == ["noise"]
    assert [trial.name for trial in plan.trials] == ["rotation", "scale", "shift", "noise"]
