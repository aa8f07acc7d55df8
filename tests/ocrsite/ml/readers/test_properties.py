"""Any input gives a dataset or a clear error. `OCRSITE_FUZZ=20000` tries that many of each."""

import json
import os
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.class_names import tidy_name
from tests.glyphs import png
from tests.ocrsite.ml.readers.files import (
    X,
    Y,
    etl,
    idx,
    labelled,
    npy,
    npz,
    parquet,
    table,
    tarred,
    zipped,
)

fuzzing = settings(max_examples=int(os.environ.get("OCRSITE_FUZZ", 30)))
SMALL, LABELS = X[:6, 4:24:4, 4:24:4], Y[:6]
ROWS = SMALL.reshape(6, -1)
PNGS = {f"{i % 2}/{i}.png": png(image) for i, image in enumerate(SMALL)}
SEEDS = {
    "idx": {
        "images": idx(SMALL),
        "labels": idx(LABELS),
        "mapping.txt": table(range(10), range(48, 58)),
    },
    "npy": {"x.npy": npy(SMALL / 255), "y.npy": npy(LABELS.astype(str))},
    "csv": {"a.csv": table(LABELS, ROWS)},
    "titled": {"a.txt": table(ROWS, LABELS, header=[*map(str, range(25)), "y"], separator=" ")},
    "cells": {"a.csv": table(LABELS, [" ".join(map(str, row)) for row in ROWS])},
    "libsvm": {"a": b"1 1:2 2:3 3:4 25:1\n2 1:2 2:3 3:4 24:9\n"},
    "etl": {"ETL1C_01": etl(np.zeros((2, 63, 64), np.uint8), [(b"A ", 65), (b"B ", 66)])},
    "zip": {"a.zip": zipped(PNGS)},
    "tar": {"a.tar": tarred(dict(list(PNGS.items())[:2]))[:3072]},
    "table": {"labels.csv": table(list(PNGS), LABELS, header=["file", "label"]), **PNGS},
    "json": {"labels.json": json.dumps(dict.fromkeys(PNGS, 1)).encode(), **PNGS},
    "parquet": {"a.parquet": parquet({"image": ROWS.tolist(), "label": LABELS})},
}
TOKENS = [
    b"",
    b"\0",
    b"\xff" * 4,
    b",",
    b"\n",
    b'"',
    b" ",
    b"-",
    b"nan",
    b"1e99",
    b"9" * 30,
    "²".encode(),
]
splices = st.tuples(
    st.floats(0, 1) | st.floats(0, 0.05),
    st.sampled_from([None, 0, 1, 20, 10_000]),
    st.sampled_from(TOKENS) | st.binary(max_size=4),
)


def assert_is_sound_or_refused(read, files, **options):
    with suppress(InputError):
        reading = read(files, **options)
        dataset = reading.for_training()
        assert dataset.images.dtype == np.uint8
        assert dataset.images.size > 0
        assert dataset.counts().sum() == len(dataset.images)
        assert len(set(dataset.classes)) == len(dataset.classes)
        # What is told to the user has to be stored as well.
        json.dumps([dataset.classes, reading.assumptions], ensure_ascii=False).encode()


@pytest.mark.parametrize("kind", SEEDS)
@fuzzing
@given(which=st.integers(0, 2), changes=st.lists(splices, min_size=1, max_size=4))
def test_damaged_files(read, kind, which, changes):
    files = dict(SEEDS[kind])
    name = list(files)[which % len(files)]
    for where, removed, added in changes:
        start = int(where * len(files[name]))
        end = start + (len(added) if removed is None else removed)
        files[name] = files[name][:start] + added + files[name][end:]
    assert_is_sound_or_refused(read, files)


shapes = st.lists(st.sampled_from([0, 1, 2, 3, 6, 25, 26]), max_size=4).map(tuple)
kinds = st.sampled_from(["u1", "i8", ">u8", "f2", "f8", "?", "U2", "S2"])


@fuzzing
@given(
    st.dictionaries(
        st.sampled_from(["x", "y", "images", "labels", "split", "classes", "x_test", "y_test"]),
        arrays.arrays(kinds, shapes) | st.sampled_from([SMALL, LABELS]),
        max_size=4,
    )
)
def test_any_arrays(read, variables):
    assert_is_sound_or_refused(read, {"a.npz": npz(**variables)})


@fuzzing
@given(
    st.sets(st.lists(st.sampled_from([*"//_-. 12aA²é\\", "train", "test"])).map("".join)),
    st.sampled_from([None, "{label}/**", "{character}*", "*{number}", "(.)"]),
)
def test_any_paths(read, paths, pattern):
    files = {f"{path}.png": PNGS["0/0.png"] for path in paths}
    assert_is_sound_or_refused(read, {"a.zip": zipped(files)}, label_pattern=pattern)


@fuzzing
@given(
    st.lists(
        st.text(st.characters(categories=["L", "P", "S"]), min_size=1, max_size=4).map(tidy_name),
        min_size=6,
        max_size=6,
    ),
    st.sampled_from(",;\t"),
)
def test_any_class_names_survive_a_label_table(read, names, separator):
    quoted = ['"' + name.replace('"', '""') + '"' for name in names]
    files = PNGS | {
        "a.csv": table(list(PNGS), quoted, header=["file", "label"], separator=separator)
    }
    dataset = read(files, invert=False).dataset
    assert labelled(dataset) == sorted(zip(map(bytes, SMALL), names, strict=True))
