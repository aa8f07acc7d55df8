import numpy as np
import pytest

from ocrsite.ml.dataset import Split
from ocrsite.ml.readers import read_dataset
from ocrsite.ml.readers.findings import Part
from ocrsite.ml.readers.orientation import looks_transposed


@pytest.mark.parametrize(
    ("path", "images", "distinct", "classes", "skipped"),
    [
        ("mnist", 70_000, 70_000, 10, 0),
        ("plates-easypr.zip", 13_163, 10_415, 34, 0),
        ("plates-gb.zip", 3598, 3597, 34, 0),
        ("latin-cursive.zip", 2811, 2783, 62, 0),
        ("usps/zip.test.gz", 2000, 2000, 10, 0),
        ("usps/zip_200.train", 200, 200, 10, 0),
        ("layouts/kaggle-digits.csv", 229, 229, 10, 0),
        ("layouts/headerless.csv", 100, 100, 10, 0),
        ("layouts/digits-8x8.npz", 1797, 1797, 10, 0),
        ("layouts/letters-wide.parquet", 260, 260, 26, 0),
        ("layouts/usps.mat", 300, 300, 10, 0),
        ("layouts/label-in-name.zip", 30, 30, 10, 0),
        ("layouts/images-with-csv.zip", 24, 24, 6, 0),
        ("layouts/macos-greek.zip", 27, 27, 3, 0),
        ("layouts/backslash-greek.zip", 15, 15, 3, 1),
    ],
)
def test_public_set_is_read_whole_upright_and_bright(
    real_data, path, images, distinct, classes, skipped
):
    reading = read_dataset([real_data / path])
    data = reading.for_training()
    found = (len(data), len(set(data.hashes)), len(data.classes), len(reading.skipped))
    assert found == (images, distinct, classes, skipped)
    assert not set(data.hashes[data.split == Split.TEST]) & set(
        data.hashes[data.split == Split.TRAIN]
    )
    mean = data.images.mean(axis=0)
    assert mean[0, 0] < mean.max() / 2
    if classes >= 10:
        part = Part(path, data.images, np.array(data.classes)[data.labels])
        assert looks_transposed([part]) is False
