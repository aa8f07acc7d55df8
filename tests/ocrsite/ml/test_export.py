import unicodedata
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocrsite.ml.export import WRITERS, folder_names
from ocrsite.ml.readers import read_dataset
from tests.glyphs import glyph_dataset

AWKWARD = ("01", "1", "A", "a", "NA", "nul", "test", "/", "..", "_", "<b>x</b>", "й", "が")


@pytest.fixture(scope="module")
def awkward():
    """Dark on bright, not square, with a copy across the split: all that an import would mend."""
    glyphs = glyph_dataset("ABCDEFGHJKLMN", 4)
    images = 255 - glyphs.images[:, :, 2:]
    images[-1] = images[0]
    split = glyphs.split.copy()
    split[5:9] = 1
    return replace(glyphs, images=images, split=split, classes=AWKWARD)


def assert_identical(imported, dataset):
    assert imported.classes == dataset.classes
    for field in ("images", "labels", "split"):
        np.testing.assert_array_equal(getattr(imported, field), getattr(dataset, field))


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("has_split", [True, False])
def test_an_export_imports_back_identically(awkward, kind, has_split, tmp_path):
    dataset = awkward if has_split else replace(awkward, split=np.zeros_like(awkward.split))
    path = tmp_path / f"export.{kind}"
    with path.open("wb") as file:
        WRITERS[kind](dataset, file)
    reading = read_dataset([path])
    assert_identical(reading.dataset, dataset)
    assert reading.skipped == []


def test_an_unpacked_export_imports_back_identically(awkward, tmp_path):
    with (tmp_path / "export.zip").open("w+b") as file:
        WRITERS["zip"](awkward, file)
        zipfile.ZipFile(file).extractall(tmp_path / "unpacked")
    assert_identical(read_dataset([tmp_path / "unpacked"]).dataset, awkward)


def test_plain_names_are_their_own_folders():
    assert folder_names(["7", "ж", "a", "A", "?"]) == ["7", "ж", "a_2", "A_3", "class_4"]


@given(st.lists(st.text("aAıIßẞé/. _1" + "e\u0301", min_size=1, max_size=3), unique=True))
def test_folders_stay_apart_where_case_and_composition_are_ignored(classes):
    folders = folder_names(classes)
    assert len({unicodedata.normalize("NFD", name).upper() for name in folders}) == len(classes)
    assert not set("".join(folders)) & set("/. ")
