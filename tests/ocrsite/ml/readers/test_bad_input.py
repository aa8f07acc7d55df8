import gzip
import struct
import tarfile
import zipfile

import numpy as np
import pytest

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import ReadOptions, limits
from ocrsite.ml.readers.limits import LimitError
from tests.ocrsite.ml.readers.files import (
    FLAT,
    X,
    Y,
    assert_is_the_digits,
    digit,
    idx,
    mat,
    npy,
    npz,
    parquet,
    pictures,
    saved,
    table,
    tarred,
    zipped,
)

FOLDERS = pictures(lambda i, y: f"{y}/{i}.png")


def half(content):
    return content[: len(content) // 2 // 512 * 512]


def encrypted(content):
    flags = content.index(b"PK\x01\x02") + 8
    return content[:flags] + b"\x01" + content[flags + 1 :]


FAULTS = {
    "a.zip: This file is damaged or cut short": {"a.zip": half(zipped(FOLDERS))},
    "a.tar: This file is damaged or cut short": {"a.tar": half(tarred(FOLDERS))},
    "a.gz: This file is damaged or cut short": {"a.gz": half(gzip.compress(idx(X)))},
    "a.mat: This .mat file is damaged": {"a.mat": half(mat(x=X, y=Y))},
    "a.parquet: This Parquet file is damaged": {"a.parquet": parquet({"label": Y})[:-9]},
    "should have 94,096 bytes": {"images": half(idx(X))},
    "no labels to match these images": {"images": idx(X), "labels": idx(Y[:-2])},
    "no labels to match these images \\(120×784": {"test.csv": table(FLAT)},
    "no files in this": {"a.zip": zipped({".DS_Store": b"x"})},
    "a.zip: This file is empty": {"a.zip": b""},
    "neither an image nor": {"a.pdf": b"%PDF-1.4"},
    "not a JPEG": {"a/1.png": b"text", "b/1.png": b"text"},
    "protected by a password": {"a.zip": encrypted(zipped(FOLDERS))},
    "unusual method": {"a.zip": zipped({"a/1.png": b"", "b/1.png": b""}, zipfile.ZIP_BZIP2)},
    "7z archives cannot be opened": {"a.7z": b"7z\xbc\xaf\x27\x1c\0\4"},
    "pickled Python objects": {"a.npy": npy(np.array([{}, {}]))},
    "belongs to no class": pictures(lambda i, y: f"{i}.png"),
    "of one class, “cat”": pictures(lambda i, y: f"cat/{i}.png"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_the_message_names_the_cause(read, cause):
    with pytest.raises(InputError, match=cause):
        read(FAULTS[cause]).for_training()


def test_a_damaged_entry_costs_only_itself(read):
    content = zipped(FOLDERS | {"0/x.png": digit(0) + b"sound"}, zipfile.ZIP_STORED)
    reading = read({"a.zip": content.replace(b"sound", b"ruins")})
    assert_is_the_digits(reading)
    assert [item.file for item in reading.skipped] == ["a.zip/0/x.png"]


def test_no_entry_is_written_or_followed_outside_its_archive(read, tmp_path):
    outside = tmp_path / "outside.png"
    outside.write_bytes(digit(0))

    def write(file):
        with tarfile.open(fileobj=file, mode="w") as archive:
            link = tarfile.TarInfo("0/link.png")
            link.type, link.linkname = tarfile.SYMTYPE, str(outside)
            archive.addfile(link)

    escaping = {f"{'../' * 20}{tmp_path}/{name}": content for name, content in FOLDERS.items()}
    assert len(read({"a.zip": zipped(escaping), "b.tar": saved(write)}).dataset) == len(X)
    assert list(tmp_path.iterdir()) == [outside]


@pytest.mark.parametrize(
    ("limit", "value", "files"),
    [
        ("MOST_FILES", 100, {"a.zip": zipped(FOLDERS)}),
        ("MOST_FILES", 100, {"a.tar": tarred(FOLDERS)}),
        ("MOST_UNPACKED_BYTES", 10_000, {"a.zip": zipped(FOLDERS)}),
        ("MOST_UNPACKED_BYTES", 10_000, {"a.gz": gzip.compress(idx(X))}),
        ("MOST_ARCHIVE_DEPTH", 1, {"a.zip": zipped({"b.zip": zipped(FOLDERS)})}),
        ("MOST_ARRAY_BYTES", 10_000, {"a.mat": mat(x=X, y=Y)}),
        ("MOST_ARRAY_BYTES", 10_000, {"a.csv": table(Y, FLAT)}),
        ("MOST_PIXELS", 10_000, {"a.zip": zipped(FOLDERS)}),
        ("MOST_PIXELS", 10_000, {"a.npz": npz(x=X, y=Y)}),
        ("MOST_CLASSES", 9, {"a.npz": npz(x=X, y=Y)}),
    ],
)
def test_data_over_a_limit_is_refused(read, monkeypatch, limit, value, files):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(LimitError):
        read(files)


def test_sizes_that_are_only_declared_are_refused_unread(read):
    content = zipped({"a.csv": b"1"})
    size = content.index(b"PK\x01\x02") + 24
    with pytest.raises(LimitError, match="200 times"):
        read({"a.zip": content[:size] + struct.pack("<I", 2**31) + content[size + 4 :]})
    with pytest.raises(LimitError, match="1,000,000 files"):
        read({"a.zip": content[:-10] + struct.pack("<I", 2**30) + content[-6:]})
    header = npy(np.zeros((1, 28, 28))).replace(b"(1, 28, 28), }      ", b"(9999999, 28, 28), }")
    with pytest.raises(LimitError, match="4 GiB"):
        read({"a.npy": header})


@pytest.mark.parametrize(
    "options", [{"size": 2}, {"encoding": "klingon"}, {"label_pattern": "*"}, {"colour": 1}]
)
def test_an_unusable_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options)).replace("_", " ")):
        ReadOptions.checked(options)
