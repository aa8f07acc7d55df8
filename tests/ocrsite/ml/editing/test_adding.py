import numpy as np
import pytest

from ocrsite.ml.dataset import Split
from ocrsite.ml.editing.adding import image_for, with_images
from ocrsite.ml.form import Form
from tests.glyphs import glyph_dataset, png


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


@pytest.mark.parametrize("reach", [0.5, 1])
def test_a_photo_gets_the_margins_of_the_dataset(reach):
    photo = np.pad(255 - glyph_dataset("5", 1, side_px=200).images[0], 150, constant_values=255)
    image = image_for(Form(height=20, width=20, reach=reach), png(photo))
    assert image.any(axis=1).sum() == 20 * reach


def test_a_small_image_is_added_as_it_is(glyphs):
    image = image_for(Form(height=20, width=20, reach=1), png(glyphs.images[0]))
    assert np.array_equal(image, glyphs.images[0])
