"""Writing a command's result to a file that appears whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ocrsite.ml.errors import InputError


@contextmanager
def replacing(path: Path, *, sparing: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """Give a file that becomes `path` if the block succeeds. `sparing` are the command's inputs.

    It is opened first, so that a place that cannot be written to fails before any long work.
    """
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a plain file. Name the file to write.")
    if path.exists() and any(each.exists() and path.samefile(each) for each in sparing):
        raise InputError(f"{path} is also an input, and would be lost. Name another file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
