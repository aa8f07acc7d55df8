"""Filling large arrays without ever holding a second copy of them."""

import math
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.limits import require_array_bytes

_BLOCK_BYTES = 2**22


def read_array(stream: IO[bytes], shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """The stream's next bytes as an array, in the machine's byte order."""
    require_array_bytes(math.prod(shape) * dtype.itemsize)
    values = np.empty(shape, dtype)
    raw = values.reshape(-1).view(np.uint8)
    for start in range(0, len(raw), _BLOCK_BYTES):
        wanted = raw[start : start + _BLOCK_BYTES]
        block = stream.read(len(wanted))
        if len(block) < len(wanted):
            raise InputError("This file is cut short.")
        wanted[:] = np.frombuffer(block, np.uint8)
    return values if dtype.isnative else values.byteswap(inplace=True).view(dtype.newbyteorder())


def blocks(values: NDArray[Any]) -> Iterator[slice]:
    """Slices of the first axis that are small enough to convert at once."""
    rows = max(1, _BLOCK_BYTES // max(1, values[:1].size) // 4)
    return (slice(start, start + rows) for start in range(0, len(values), rows))


def drain(pieces: list[NDArray[Any]]) -> NDArray[Any]:
    """Concatenate the pieces, and empty the list, freeing each piece once it is copied."""
    if len(pieces) == 1:
        return np.ascontiguousarray(pieces.pop())
    end = sum(map(len, pieces))
    dtype = np.result_type(*{piece.dtype for piece in pieces})
    whole = np.empty((end, *pieces[0].shape[1:]), dtype)
    while pieces:
        piece = pieces.pop()
        whole[end - len(piece) : end] = piece
        end -= len(piece)
    return whole


def compacted(values: NDArray[Any], keep: NDArray[np.bool_]) -> NDArray[Any]:
    """`values[keep]`, made by moving rows up within `values`."""
    if keep.all() or not values.flags.writeable:
        return values if keep.all() else values[keep]
    end = 0
    for rows in blocks(values):
        kept = values[rows][keep[rows]]
        values[end : end + len(kept)] = kept
        end += len(kept)
    return values[:end]
