"""NumPy's .npy files. An .npz is a zip of them, and is opened like any other archive."""

from collections.abc import Iterator
from tokenize import TokenError

from numpy.lib import format as npy

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.buffers import read_array
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Array
from ocrsite.ml.readers.formats import register


@register(lambda file, head: head.startswith(npy.MAGIC_PREFIX))
def read_npy(file: File, context: Context) -> Iterator[Array]:
    with file.open() as stream:
        major, _ = npy.read_magic(stream)
        read_header = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
        try:
            shape, by_column, dtype = read_header(stream)
        except (SyntaxError, TokenError, TypeError) as error:
            raise InputError("This array's header is damaged.") from error
        if dtype.hasobject:
            raise InputError(
                "This array holds pickled Python objects, which could run code when they are "
                "loaded. Save it as numbers, or with .astype(str)."
            )
        if dtype.kind not in "biufUS":
            raise InputError(f"This array holds {dtype.name}, not numbers or text.")
        values = read_array(stream, shape[::-1] if by_column else shape, dtype)
    yield Array(file.name.removesuffix(".npy"), values.T if by_column else values)
