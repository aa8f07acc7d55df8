"""One flat list of files, from any mixture of files, folders and archives inside archives.

An entry's name is only ever a label: what must be unpacked goes into one nameless temporary file.
"""

import bz2
import gzip
import lzma
import os
import re
import tempfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from ocrsite.ml.errors import InputError
from ocrsite.ml.images.decoding import SUFFIXES as IMAGE_SUFFIXES
from ocrsite.ml.readers import limits
from ocrsite.ml.readers.archives import open_stretch, tar_entries, zip_entries
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import HEAD_BYTES, File, explaining_damage
from ocrsite.ml.readers.limits import LimitError

_CLUTTER = re.compile(
    r"/(?:\.(?!\.?(?:/|$))|(?:__MACOSX|__pycache__|@eaDir|\$RECYCLE\.BIN"
    r"|(?:eh)?thumbs\.db|desktop\.ini|Icon\r)(?:/|$))",
    re.IGNORECASE,
)
_EMPTY_STEPS = re.compile(r"/(?:\.{0,2}/)+")
_ARCHIVE = re.compile(r"\.(?:zip|npz|tar|tgz|tar\.\w+)$", re.IGNORECASE)
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
_UNSUPPORTED = {b"7z\xbc\xaf\x27\x1c": "7z", b"Rar!\x1a\x07": "RAR"}
# The documents are zip files too, but what they hold is of no use here.
_NEVER_OPENED = IMAGE_SUFFIXES | {
    ".xlsx",
    ".ods",
    ".docx",
    ".odt",
    ".pptx",
    ".pt",
    ".pth",
    ".keras",
}


@dataclass(frozen=True)
class Bundle:
    """An archive that only carries an upload's files, so that its own name means nothing."""

    path: Path


@contextmanager
def listing(source: Sequence[Path] | Bundle, context: Context) -> Iterator[list[File]]:
    """Every file in `source`, less the hidden ones, readable until the block ends."""
    if isinstance(source, Bundle):
        given = [File("", source.path.stat().st_size, _open_on_disk, source.path)]
    else:
        given = list(_on_disk(source))
    with ExitStack() as stack:
        lister = _Lister(context, stack, given_bytes=sum(file.size for file in given))
        yield [inner for file in given for inner in lister.expand(file)]


def _on_disk(paths: Sequence[Path]) -> Iterator[File]:
    """Names start below the folder that holds all of `paths`: nothing above it means anything."""
    absolute = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))  # noqa: PTH100
    root = Path(os.path.commonpath([path.parent for path in absolute]))
    for path in absolute:
        name = path.relative_to(root).as_posix()
        if path.is_dir():
            yield from _in_folder(str(path), name, {path.resolve()})
        elif path.is_file():
            yield File(_tidy(name), path.stat().st_size, _open_on_disk, path)
        else:
            raise InputError(f"{name}: there is no such file or folder.")


def _in_folder(folder: str, name: str, above: set[Path]) -> Iterator[File]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if _CLUTTER.match(f"/{entry.name}"):
            continue
        inner = f"{name}/{entry.name}"
        if entry.is_file():
            yield File(_tidy(inner), entry.stat().st_size, _open_on_disk, entry.path)
        elif entry.is_dir() and (real := Path(entry.path).resolve()) not in above:
            yield from _in_folder(entry.path, inner, above | {real})


def _open_on_disk(path: str | Path) -> IO[bytes]:
    return open(path, "rb")  # noqa: PTH123


def _tidy(name: str) -> str:
    if not name.isascii():
        # macOS decomposes й and が; bytes that are no text at all come as lone surrogates.
        name = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
        name = unicodedata.normalize("NFC", name)
    return _EMPTY_STEPS.sub("/", name).lstrip("/").replace("\0", "")


class _Lister:
    """Opens archives, and keeps count of what they hold."""

    def __init__(self, context: Context, stack: ExitStack, given_bytes: int) -> None:
        self.context = context
        self.stack = stack
        self.scratch = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self.given_bytes = given_bytes
        self.files = 0
        self.unpacked_bytes = 0

    def expand(self, file: File, depth: int = 0) -> list[File]:
        """The file itself or, if it is an archive, everything inside it."""
        self.files += 1
        limits.require_files(self.files)
        only = self.context.options.only or ""
        if file.name and only not in file.name and not _ARCHIVE.search(file.name):
            return []
        if file.suffix in _NEVER_OPENED:
            return [file]
        with self.context.skipping(file.name):
            members = self._members(file)
            if members is None:
                return [file]
            if depth == limits.MOST_ARCHIVE_DEPTH:
                raise LimitError(f"Archives are nested more than {depth} deep in {file.name}.")
            return [inner for member in members for inner in self.expand(member, depth + 1)]
        return []

    def _members(self, file: File) -> list[File] | None:
        head = file.read(HEAD_BYTES)
        if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            members = self._entries(file, zip_entries)
            self._count(sum(member.size for member in members))
            return members
        if head[257:262] == b"ustar":
            return self._entries(file, tar_entries)
        for magic, decompressor in _DECOMPRESSORS.items():
            if head.startswith(magic):
                name = re.sub(r"(?<=[^/])\.(gz|bz2|xz)$", "", file.name, flags=re.IGNORECASE)
                with file.open() as packed:
                    return [self._unpacked(decompressor(packed), name)]
        for magic, kind in _UNSUPPORTED.items():
            if head.startswith(magic):
                raise InputError(f"{kind} archives cannot be opened. Repack it as a zip or a tar.")
        return None

    def _entries(
        self, archive: File, read: Callable[[IO[bytes], str], Iterator[File]]
    ) -> list[File]:
        if isinstance(archive.address, zipfile.ZipInfo):
            # Seeking backwards in a zip's entry would read it again from its start each time.
            with archive.open() as packed:
                archive = self._unpacked(packed, archive.name)
        with explaining_damage():
            stream = self.stack.enter_context(archive.opener(archive.address))
            entries = read(stream, self.context.options.encoding or "utf-8")
            members = [entry for entry in entries if not _CLUTTER.search(f"/{entry.name}")]
        for member in members:
            member.name = _tidy(f"{archive.name}/{member.name}")
        return members

    def _unpacked(self, stream: IO[bytes], name: str) -> File:
        start = end = self.scratch.seek(0, os.SEEK_END)
        while block := stream.read(2**20):
            self._count(len(block))
            self.scratch.seek(end)
            end += self.scratch.write(block)
        return File(name, end - start, partial(open_stretch, self.scratch), (start, end - start))

    def _count(self, unpacked_bytes: int) -> None:
        self.unpacked_bytes += unpacked_bytes
        limits.require_unpacked_bytes(self.unpacked_bytes, self.given_bytes)
