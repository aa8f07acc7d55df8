"""LIBSVM's sparse text, in which USPS and MNIST are often passed around: `7 153:84 154:185`."""

import math
import re
from collections.abc import Iterator

import numpy as np

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import limits
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Part
from ocrsite.ml.readers.formats import register

_FIRST_LINE = re.compile(rb"[-+]?\d+(?: +\d+:[-+.\deE]+){4}")


@register(lambda file, head: bool(_FIRST_LINE.match(head)))
def read_libsvm(file: File, context: Context) -> Iterator[Part]:
    from sklearn.datasets import load_svmlight_file

    with file.open() as stream:
        rows, labels = load_svmlight_file(stream, dtype=np.float32)
    if not np.array_equal(labels, labels.round().clip(-1e9, 1e9)):
        raise InputError("The labels in this file are not whole numbers.")
    # Pixels that are 0 in every image are left out at the end, so the square has to be completed.
    side = math.isqrt(rows.shape[1] - 1) + 1
    limits.require_array_bytes(len(labels) * side**2 * rows.dtype.itemsize)
    rows.resize(len(labels), side**2)
    yield Part(file.name, rows.toarray(), labels.astype(np.int64))
