"""A file to read, wherever it lies: on disk, in an archive or in a table's cell."""

import errno
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from ocrsite.ml.errors import InputError

HEAD_BYTES = 4096

_FAULTS = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, OverflowError, NotImplementedError),
)


@dataclass(slots=True, eq=False)
class File:
    """`name` is a path with forward slashes, in which an archive counts as a folder.

    `opener(address)` gives a seekable stream. All the files of an archive share one opener.
    """

    name: str
    size: int
    opener: Callable[[Any], IO[bytes]]
    address: Any

    @property
    def basename(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        _, dot, suffix = self.basename.rpartition(".")
        return f".{suffix.lower()}" if dot else ""

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Damage that is met while the stream is read becomes an `InputError`."""
        with explaining_damage(), self.opener(self.address) as stream:
            yield stream

    def read(self, most_bytes: int = -1) -> bytes:
        # For a tiny image, `self.open()` would take longer than the reading.
        try:
            with self.opener(self.address) as stream:
                return stream.read(most_bytes)
        except _FAULTS as error:
            raise _explained(error) from error


@contextmanager
def explaining_damage() -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        raise _explained(error) from error


def _explained(error: Exception) -> Exception:
    match error:
        case PermissionError():
            return InputError("There is no permission to read this file.")
        case OSError(errno=errno.ENOSPC):
            return OSError(errno.ENOSPC, "There is no room on the disk to unpack the files")
    return InputError("This file is damaged or cut short.")


def __getattr__(name: str) -> Any:  # Until the last importers have moved to `listing`.
    if name not in ("Bundle", "listing"):
        raise AttributeError(name)
    from ocrsite.ml.readers import listing

    return getattr(listing, name)
