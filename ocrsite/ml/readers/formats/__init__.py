"""One module for each kind of file. Adding a module here adds the format, inside archives too."""

from collections.abc import Callable, Iterable
from functools import cache

from ocrsite.ml.discovery import import_submodules
from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import HEAD_BYTES, IMAGE_SUFFIXES, File
from ocrsite.ml.readers.findings import Finding

Recogniser = Callable[[File, bytes], bool]
"""Whether a file is of a format, given its first bytes."""

Reader = Callable[[File, Context], Iterable[Finding]]

_FORMATS: list[tuple[Recogniser, Reader]] = []


def register(recognises: Recogniser) -> Callable[[Reader], Reader]:
    def add(reader: Reader) -> Reader:
        _FORMATS.append((recognises, reader))
        return reader

    return add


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
    raise InputError("This is neither an image nor data of a known format.")


@cache
def _formats() -> list[tuple[Recogniser, Reader]]:
    import_submodules(__name__)
    return _FORMATS
