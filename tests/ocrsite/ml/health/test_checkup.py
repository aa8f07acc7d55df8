from dataclasses import replace

import cv2
import numpy as np
import pytest

from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.editing.edits import edited
from ocrsite.ml.health.checkup import examine
from ocrsite.ml.health.findings import Fault, as_arrays, from_arrays
from ocrsite.ml.health.lookalikes import find_lookalikes
from ocrsite.ml.readers import read_dataset
from ocrsite.ml.sample import mnist_sample
from tests.glyphs import glyph_dataset

# In the glyphs, image n is of class n % 4, and the test split starts at 120.
TEST_IMAGE = 121


def recompressed(image):
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 80])[1], 0)


@pytest.fixture(scope="module")
def sound(glyphs):
    return replace(glyphs, images=glyphs.images | speckles(glyphs.images.shape))


def speckles(shape):
    """They tell apart glyphs that happened to be drawn alike."""
    return (np.random.default_rng(0).random(shape) < 0.02).astype(np.uint8) * 255


@pytest.fixture(scope="module")
def faulty(sound):
    images, labels = sound.images.copy(), sound.labels.copy()
    images[4] = images[0]
    images[1] = images[TEST_IMAGE]
    images[2] = images[7]
    images[12] = recompressed(images[8])
    images[5] = recompressed(images[TEST_IMAGE + 4])
    images[20], images[21] = 0, 200
    labels[30] = 0
    return replace(sound, images=images, labels=labels)


@pytest.fixture(scope="module")
def findings(faulty):
    return examine(faulty)


def test_a_sound_dataset_has_no_findings(sound):
    assert [fault for fault, finding in examine(sound).items() if finding] == []


@pytest.mark.parametrize(
    ("fault", "shown", "remove", "relabel"),
    [
        (Fault.STRADDLING, [121, 1, 125, 5], {1, 5}, {}),
        (Fault.CONFLICTS, [7, 2], set(), {2: "7"}),
        (Fault.SUSPECTS, None, set(), {2: "7", 30: "4"}),
        (Fault.COPIES, [0, 4, 121, 1, 7, 2], {4, 1, 2}, {}),
        (Fault.LOOKALIKES, [125, 5, 8, 12], {5, 12}, {}),
        (Fault.BLANKS, [20, 21], {20, 21}, {}),
    ],
)
def test_each_fault_is_found_and_its_fix_mends_it(faulty, findings, fault, shown, remove, relabel):
    fix = findings[fault].fix(faulty)
    assert (fix.remove, fix.relabel) == (remove, relabel)
    assert shown is None or findings[fault].images.tolist() == shown
    assert not examine(edited(faulty, fix))[fault]


def test_a_fix_can_be_limited_to_some_images(faulty, findings):
    assert findings[Fault.COPIES].fix(faulty, among=np.array([0, 4, 99])).remove == {4}


def test_findings_survive_storage(faulty, findings):
    loaded = from_arrays(as_arrays(findings))
    assert all(loaded[fault].fix(faulty) == findings[fault].fix(faulty) for fault in Fault)


def test_a_rare_class_is_reported_but_not_suspected(sound):
    rare = sound.take(np.flatnonzero((sound.labels != 1) | (np.arange(160) < 24)))
    findings = examine(rare)
    assert rare.labels[findings[Fault.IMBALANCE].images].tolist() == [1] * 6
    assert not findings[Fault.SUSPECTS]


@pytest.mark.parametrize(
    "dataset",
    [
        glyph_dataset("A", 1),
        glyph_dataset("AB", 1),
        glyph_dataset("A", 12, side_px=4),
        Dataset(np.zeros((9, 5, 7), np.uint8), np.arange(9) % 2, np.zeros(9, np.uint8), ("a", "b")),
    ],
)
def test_too_little_to_learn_from_gives_no_suspects(dataset):
    assert not examine(dataset)[Fault.SUSPECTS]


def test_lookalikes_are_found_among_thousands():
    rng = np.random.default_rng(0)
    originals = rng.integers(0, 256, (2000, 12, 12), np.uint8)
    dimmed = (originals * 0.7 + rng.uniform(0, 8, originals.shape)).astype(np.uint8)
    first = find_lookalikes(np.concatenate([originals, dimmed]), np.arange(4000))
    assert np.array_equal(first[:2000], np.arange(2000))
    assert np.mean(first[2000:] == np.arange(2000)) > 0.99


def test_the_plates_copies_and_conflicts_are_found(real_data):
    plates = read_dataset([real_data / "plates-easypr.zip"]).dataset
    findings = examine(plates)
    conflicts = findings[Fault.CONFLICTS]
    names = np.array(plates.classes)[plates.labels[conflicts.images]]
    pairs = ["".join(np.unique(names[conflicts.groups == g])) for g in np.unique(conflicts.groups)]
    assert len(findings[Fault.COPIES].fix(plates).remove) == 2748
    assert sorted(pairs) == ["29", "56", "5R", "5S"]


def test_flipped_mnist_labels_are_the_top_suspects():
    digits = mnist_sample()
    digits = digits.take(digits.indices(Split.TRAIN)[:5000])
    rng = np.random.default_rng(0)
    flipped = rng.choice(5000, 100, replace=False)
    labels = digits.labels.copy()
    labels[flipped] = (labels[flipped] + rng.integers(1, 10, 100)) % 10
    suspects = examine(replace(digits, labels=labels))[Fault.SUSPECTS].images
    assert np.isin(flipped, suspects[:100]).mean() >= 0.9


def test_classes_that_look_alike_do_not_crowd_out_a_wrong_label():
    twins = replace(glyph_dataset("OOAB", 60), classes=("O", "o", "A", "B"))
    labels = twins.labels.copy()
    labels[2] = 3
    assert examine(replace(twins, labels=labels))[Fault.SUSPECTS].images.tolist() == [2]


def test_a_conflict_is_not_won_by_a_class_too_small_to_judge(sound):
    copied = sound.take(np.r_[0, np.arange(len(sound))])
    labels = np.r_[4, sound.labels]
    mistyped = replace(copied, labels=labels, classes=(*sound.classes, "typo"))
    assert examine(mistyped)[Fault.CONFLICTS].fix(mistyped).relabel == {0: "A"}
