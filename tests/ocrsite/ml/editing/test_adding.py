import numpy as np

from ocrsite.ml.dataset import Split
from ocrsite.ml.editing.adding import with_images
from tests.glyphs import glyph_dataset


def names_of(dataset):
    return [dataset.classes[label] for label in dataset.labels]


def test_a_new_class_is_split_like_the_rest_and_nothing_else_moves(glyphs):
    result = with_images(glyphs, glyph_dataset("5", 20).images, ["5"] * 20)
    assert names_of(result) == names_of(glyphs) + ["5"] * 20
    assert np.array_equal(result.split[:-20], glyphs.split)
    assert np.sum(result.split[-20:] == Split.TEST) == 5


def test_a_few_corrections_all_go_to_training(glyphs):
    result = with_images(glyphs, glyph_dataset("A", 3, seed=1).images, ["A"] * 3)
    assert result.split[-3:].tolist() == [Split.TRAIN] * 3


def test_a_copy_joins_its_original_whatever_its_label(glyphs):
    result = with_images(glyphs, glyphs.images, ["Z"] * len(glyphs))
    assert np.array_equal(result.split[len(glyphs) :], glyphs.split)


def test_copies_among_the_new_images_stay_together(glyphs):
    images = glyph_dataset("5", 20).images
    result = with_images(glyphs, np.concatenate([images, images]), ["5"] * 38 + ["S"] * 2)
    assert np.array_equal(result.split[-40:-20], result.split[-20:])
