"""One module for each kind of file. Adding a module here adds the format, inside archives too.

A file goes to the first module, in the order of their names, that recognises it.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache

from ocrsite.ml.discovery import import_submodules
from ocrsite.ml.errors import InputError
from ocrsite.ml.images.decoding import SUFFIXES as IMAGE_SUFFIXES
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import HEAD_BYTES, File
from ocrsite.ml.readers.findings import Finding

Recogniser = Callable[[File, bytes], bool]
"""Whether a file is of a format, given its first bytes."""

Reader = Callable[[File, Context], Iterable[Finding]]

_ADVICE = {
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "Save this spreadsheet as CSV."),
    **dict.fromkeys((".h5", ".hdf5"), "HDF5 is not read. Save the arrays with numpy.savez."),
    **dict.fromkeys(
        (".pkl", ".pickle", ".pt", ".pth"),
        "Loading a pickle could run code. Save the arrays with numpy.savez.",
    ),
}
_FORMATS: list[tuple[Recogniser, Reader]] = []


def register(recognises: Recogniser) -> Callable[[Reader], Reader]:
    def add(reader: Reader) -> Reader:
        _FORMATS.append((recognises, reader))
        return reader

    return add


def is_text(head: bytes) -> bool:
    is_utf16 = head.startswith((b"\xff\xfe", b"\xfe\xff"))
    has_signature = head.startswith((b"MATLAB ", b"PAR1", b"%PDF"))
    return is_utf16 or not (has_signature or re.search(rb"[\x00-\x08\x0e-\x19]", head))


def read_file(file: File, context: Context) -> list[Finding]:
    """What the file holds; raise `InputError` if it is damaged or of no known format."""
    if file.suffix in IMAGE_SUFFIXES:
        return [file]
    head = file.read(HEAD_BYTES)
    if not head:
        raise InputError("This file is empty.")
    for recognises, reader in _formats():
        if recognises(file, head):
            return list(reader(file, context))
    raise InputError(_ADVICE.get(file.suffix, "This is neither an image nor a known kind of data."))


@cache
def _formats() -> list[tuple[Recogniser, Reader]]:
    import_submodules(__name__)
    return _FORMATS
