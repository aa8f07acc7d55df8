"""IDX, the format of MNIST and its relatives: a type, a shape, then big-endian numbers."""

import math
import struct
from collections.abc import Iterator

import numpy as np

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.buffers import read_array
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Array
from ocrsite.ml.readers.formats import register

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def _is_idx(file: File, head: bytes) -> bool:
    return len(head) >= 8 and head[:2] == b"\0\0" and head[2] in _TYPES and 1 <= head[3] <= 4


@register(_is_idx)
def read_idx(file: File, context: Context) -> Iterator[Array]:
    with file.open() as stream:
        _, _, code, dimensions = stream.read(4)
        header_bytes = 4 + 4 * dimensions
        if file.size < header_bytes:
            raise InputError("This IDX file is cut short within its header.")
        shape = struct.unpack(f">{dimensions}I", stream.read(4 * dimensions))
        dtype = np.dtype(_TYPES[code])
        promised = header_bytes + math.prod(shape) * dtype.itemsize
        if file.size < promised:
            raise InputError(
                f"This IDX file is cut short: it should have {promised:,} bytes, "
                f"and has {file.size:,}."
            )
        yield Array(file.name, read_array(stream, shape, dtype))
