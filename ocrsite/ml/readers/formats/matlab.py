"""MATLAB's .mat files up to version 7, with the arrays inside structs and cells."""

import math
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import limits
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Array
from ocrsite.ml.readers.formats import register


@register(lambda file, head: head.startswith(b"MATLAB "))
def read_matlab(file: File, context: Context) -> Iterator[Array]:
    from scipy.io import loadmat, whosmat

    if file.read(10) == b"MATLAB 7.3":
        raise InputError("This is a version 7.3 .mat file. Save it again with save(..., '-v7').")
    with file.open() as stream, warnings.catch_warnings(action="ignore"):
        try:
            limits.require_array_bytes(sum(math.prod(shape) for _, shape, _ in whosmat(stream)))
            stream.seek(0)
            variables = loadmat(stream, simplify_cells=True)
        except InputError:
            raise
        except Exception as error:  # SciPy has no one exception for a damaged file.
            raise InputError("This .mat file is damaged or cut short.") from error
    named = {name: value for name, value in variables.items() if not name.startswith("__")}
    yield from _arrays(file.name, named)


def _arrays(name: str, value: Any) -> Iterator[Array]:
    if isinstance(value, dict):
        for field, inner in value.items():
            yield from _arrays(f"{name}/{field}", inner)
    elif isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        yield Array(name, value)
    elif isinstance(value, np.ndarray) and value.dtype == object and value.size:
        cells = [np.asarray(cell) for cell in value.flat]
        if len({cell.shape for cell in cells}) == 1:
            yield from _arrays(name, np.stack(cells).reshape(*value.shape, *cells[0].shape))
