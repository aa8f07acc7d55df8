import csv
from functools import cache

import cv2
import numpy as np
import pytest

from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.errors import InputError
from ocrsite.ml.families import find_recipe
from ocrsite.ml.form import Form, fit_character
from ocrsite.ml.images.photos import Photo
from ocrsite.ml.images.sheets import label_sheet
from ocrsite.ml.modelfile import locate
from ocrsite.ml.sample import mnist_sample
from ocrsite.ml.synthetic import pen
from ocrsite.ml.synthetic.scenes import TROUBLES
from ocrsite.ml.training import train
from tests.glyphs import glyph_dataset
from tests.photos import digits, saved, scene


def read(pixels, model=None, **options):
    return Photo(pixels).read(model or digits(), **options)


def on_paper(paths, side_px=120, stroke_px=6):
    return np.pad(230 - pen.draw(paths, side_px, stroke_px) // 4 * 3, 50, constant_values=230)


@cache
def greek_model():
    rng, form = np.random.default_rng(0), Form(height=24, width=24)
    labels = np.tile([0, 1, 2], 60)
    inks = [pen.draw(pen.written("αβγ"[label], rng), 40, 4) for label in labels]
    images = np.stack([fit_character(ink, form) for ink in inks])
    data = Dataset(images, labels, np.zeros(len(labels), np.uint8), ("alpha", "beta", "gamma"))
    return train(data, find_recipe("knn"))


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_line_is_read_through_each_trouble(trouble):
    """Some generated scenes are past anyone's reading, so one in three may fail."""
    texts = [read(scene("25830", trouble, seed=seed)).text for seed in range(3)]
    assert texts.count("25830") >= 2, texts


def test_slanted_lines_keep_their_order():
    page = scene("123456\n789023\n456789", seed=1, frame_px=600)
    height, width = page.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), 18, 0.8)
    slanted = cv2.warpAffine(page, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
    assert read(slanted).text == "123456\n789023\n456789"


def test_boxes_lie_on_the_characters():
    photo = np.pad(on_paper(pen.written("3", np.random.default_rng(0))), ((0, 0), (300, 0)), "edge")
    rows, columns = np.nonzero(photo < 150)
    (character,) = read(photo).characters
    box = np.multiply(character.box, photo.shape[::-1] * 2)
    assert box == pytest.approx([columns.min(), rows.min(), np.ptp(columns), np.ptp(rows)], abs=5)


@pytest.mark.parametrize(
    ("strokes", "digit"),
    [
        ([[(0, 5), (5, 0), (5, 10)]], "1"),
        ([[(1, 3), (4, 0), (4, 10)], [(1, 10), (7, 10)]], "1"),
        ([[(0, 0), (7, 0), (3, 10)], [(2, 5), (8, 5)]], "7"),
    ],
)
def test_digits_knows_european_hands(strokes, digit):
    answer = read(on_paper([np.array(stroke, float) for stroke in strokes]))
    assert (answer.text, answer.sure) == (digit, True)


def test_digits_is_small():
    assert locate("digits").stat().st_size <= 2_000_000


@pytest.mark.parametrize("trouble", ["shadow", "table", "finger", "ruled", "squared", "crumples"])
def test_a_blank_page_gives_nothing_or_not_sure(trouble):
    assert not any(read(scene("", trouble, seed=seed)).sure for seed in range(3))


def test_a_faint_straight_line_alone_may_be_a_fold():
    paper = np.full((300, 300), 200, np.uint8)
    one, fold = (cv2.line(paper.copy(), (160, 80), (140, 220), shade, 3) for shade in (40, 160))
    assert (read(one).text, read(one).sure, read(fold).sure) == ("1", True, False)


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (900, 2), (28, 28), (300, 300, 3)])
def test_a_plain_image_of_any_shape_gives_nothing(shape):
    answer = read(np.full(shape, 200, np.uint8))
    assert (answer.text, answer.confidence, answer.sure) == ("", 0, False)


@pytest.mark.parametrize("single", [False, True])
def test_scribbles_are_not_sure(single):
    """About one in fifty happens to look like a digit."""
    rng = np.random.default_rng(5)
    assert sum(read(on_paper(pen.scribble(rng), 200), single=single).sure for _ in range(25)) <= 1


def test_an_image_in_the_training_form_gets_the_answer_of_an_evaluation():
    sample = mnist_sample()
    images = sample.images[sample.indices(Split.TEST)[:200]]
    for image, expected in zip(images, digits().probabilities(images), strict=True):
        for either in (image, ~image):
            (character,) = Photo.open(saved(either, "PNG")).read(digits()).characters
            assert character.probabilities == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "altered",
    [lambda x: x // 4, lambda x: np.pad(x, 6), lambda x: cv2.resize(x, (112, 112))],
    ids=["faint", "padded", "enlarged"],
)
def test_a_training_image_that_has_lost_its_form_is_cleaned_first(altered):
    images = mnist_sample().images[:20]
    assert [read(altered(image)).text for image in images] == digits().predict(images)


def test_turning_and_cropping_read_that_part_upright():
    two = np.hstack([on_paper(pen.written(c, np.random.default_rng(1)))[:200, :160] for c in "38"])
    sideways = saved(np.rot90(two))
    assert Photo.open(sideways, quarter_turns=1).read(digits()).text == "38"
    assert Photo.open(sideways, quarter_turns=1, crop=(0.5, 0, 0.5, 1)).read(digits()).text == "8"


def test_told_that_it_is_one_character_the_parts_stay_together():
    photo = scene("44", frame_px=200)
    assert [len(read(photo, single=single).characters) for single in (False, True)] == [2, 1]


def test_a_model_of_another_script_reads_it():
    assert read(scene("αβγα\nγγβ", "shadow"), greek_model()).text == (
        "alpha beta gamma alpha\ngamma gamma beta"
    )


def test_a_model_of_print_reads_a_plate():
    model = train(glyph_dataset(), find_recipe("knn"))
    assert read(scene("AB47B", "printed", "light-on-dark"), model).text == "AB47B"


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("αβγα\nββββ", "αβγα\nββββ"),
        ("\ufeff α β γ α \r\n\r\nβ\r\n", "αβγα\nββββ"),
        ("α\u0301βγα\nββ ββ", "άβγα\nββββ"),
        ("alpha beta gamma alpha\nβ", "alpha beta gamma alpha\nβ β β β"),
        ("ω", "ωωωω\nωωωω"),
    ],
)
def test_a_sheet_in_an_unknown_script_takes_the_typed_labels(typed, text):
    assert label_sheet(Photo(scene("αβγα\nββββ")), typed, digits()).text == text


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1234", "1 line, but the photo has 2"),
        ("1234\n567", "Line 2 of the text has 3 characters, but 4 were found"),
        ("12345\n5678", "Line 1 of the text has 5 characters, but 4 were found"),
    ],
)
def test_a_text_that_does_not_fit_the_sheet_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        label_sheet(Photo(scene("1234\n5678")), typed, digits())


def test_real_photos_of_one_digit_are_read(real_data):
    folder = real_data / "photos-single"
    with (folder / "truth.csv").open() as table:
        truth = {row["file"]: row["text"] for row in csv.DictReader(table)}
    texts = {name: Photo.open((folder / name).read_bytes()).read(digits()).text for name in truth}
    assert len(texts.items() - truth.items()) <= 1
