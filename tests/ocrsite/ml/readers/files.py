"""Writing digits in the layouts that people have them in, and checking what is read back."""

import io
import struct
import tarfile
import zipfile
from functools import cache

import numpy as np
from scipy.io import savemat

from ocrsite.ml.sample import mnist_sample
from tests.glyphs import png

_SAMPLE = mnist_sample()
X, Y = _SAMPLE.images[:120], _SAMPLE.labels[:120]
FLAT = X.reshape(len(X), -1)
TRAIN, TEST = slice(0, 90), slice(90, None)


@cache
def digit(index):
    return png(X[index])


def pictures(name, rows=slice(None)):
    """A PNG of each digit, called `name(index, label)`."""
    return {name(index, Y[index]): digit(index) for index in range(len(X))[rows]}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def zipped_without_flag(files, encoding):
    """As Windows and macOS write names. zipfile cannot, so placeholders are swapped for them."""
    names = [name.encode(encoding) for name in files]
    holders = [f"{place}".ljust(len(name), "~") for place, name in enumerate(names)]
    content = zipped(dict(zip(holders, files.values(), strict=True)))
    for holder, name in reversed([*zip(holders, names, strict=True)]):
        content = content.replace(holder.encode(), name)
    return content


def tarred(files, compression=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def idx(values):
    shape = struct.pack(f">{values.ndim}I", *values.shape)
    return bytes([0, 0, 8, values.ndim]) + shape + values.astype(np.uint8).tobytes()


def etl(images, characters):
    """M-type records: 32 bytes of facts, 64×63 pixels of four bits, and 4 bytes of padding."""
    records = b""
    for number, (image, (reading, code)) in enumerate(zip(images, characters, strict=True)):
        facts = struct.pack(">H2sHBBBBBI", number + 1, reading, 1001, code, 0, 0, 0, 1, number)
        levels = image.ravel() >> 4
        records += facts.ljust(32, b"\0") + (levels[::2] << 4 | levels[1::2]).tobytes() + bytes(4)
    return records


def table(*columns, header=None, separator=",", end="\n"):
    """Each of `columns` is one column, or a matrix of several."""
    rows = np.column_stack([np.asarray(column).astype(str) for column in columns]).tolist()
    return "".join(separator.join(row) + end for row in [header] * bool(header) + rows).encode()


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def npy(values):
    return saved(lambda file: np.save(file, values))


def npz(**arrays):
    return saved(lambda file: np.savez_compressed(file, **arrays))


def mat(**variables):
    return saved(lambda file: savemat(file, variables))


def parquet(columns, metadata=None):
    import pyarrow as pa
    import pyarrow.parquet as pq

    return saved(lambda file: pq.write_table(pa.table(columns, metadata=metadata), file))


def labelled(dataset):
    """Each image's bytes with its class, in an order that does not depend on the files'."""
    pairs = zip(dataset.images, dataset.labels, strict=True)
    return sorted((image.tobytes(), dataset.classes[label]) for image, label in pairs)


def assert_is_the_digits(reading, names="0123456789", test_images=None):
    expected = sorted((image.tobytes(), names[y]) for image, y in zip(X, Y, strict=True))
    is_same = labelled(reading.dataset) == expected
    assert is_same, (reading.dataset.classes, reading.assumptions, reading.skipped[:3])
    assert reading.brought_test_split == (test_images is not None)
    if test_images:
        assert len(reading.for_scoring()) == test_images
