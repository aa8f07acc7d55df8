"""One flat list of files, from any mixture of files, folders and archives inside archives.

An entry's name is only ever a label: what must be unpacked goes into one nameless temporary file.
"""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from ocrsite.ml.errors import InputError
from ocrsite.ml.images.decoding import SUFFIXES as IMAGE_SUFFIXES
from ocrsite.ml.readers import limits
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.encodings import ZIP_CODE_PAGES, encoding_of
from ocrsite.ml.readers.limits import LimitError

HEAD_BYTES = 4096

_CLUTTER = re.compile(
    r"(?:^|/)(?:\.[^/]*[^./][^/]*|__MACOSX|__pycache__|@eaDir|\$RECYCLE\.BIN"
    r"|(?:eh)?thumbs\.db|desktop\.ini|Icon\r)(?:/|$)",
    re.IGNORECASE,
)
_ARCHIVE = re.compile(r"\.(?:zip|npz|tar|tgz|tar\.\w+)$", re.IGNORECASE)
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
_UNSUPPORTED = {b"7z\xbc\xaf\x27\x1c": "7z", b"Rar!\x1a\x07": "RAR"}
# These are zip files too, but what they hold is of no use here.
_DOCUMENTS = frozenset({".xlsx", ".ods", ".docx", ".odt", ".pptx", ".pt", ".pth", ".keras"})
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
)


@dataclass(frozen=True, slots=True)
class File:
    """`name` is a path with forward slashes, in which an archive counts as a folder."""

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
        """A seekable stream. Damage met while it is read becomes an `InputError`."""
        with _explaining_damage(), self.opener(self.address) as stream:
            yield stream

    def read(self, most_bytes: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(most_bytes)


@dataclass(frozen=True)
class Bundle:
    """An archive that only carries an upload's files, so that its own name means nothing."""

    path: Path


@contextmanager
def listing(source: Sequence[Path] | Bundle, context: Context) -> Iterator[list[File]]:
    """Every file in `source`, less the hidden ones, readable until the block ends."""
    with ExitStack() as stack:
        lister = _Lister(context, stack)
        if isinstance(source, Bundle):
            yield lister.expand(File("", source.path.stat().st_size, _open_on_disk, source.path))
        else:
            yield [file for given in _on_disk(source) for file in lister.expand(given)]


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
        if _CLUTTER.search(entry.name):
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
    return re.sub(r"/(?:\.{0,2}/)+", "/", name).lstrip("/")


class _Lister:
    """Opens archives, and keeps count of what they hold."""

    def __init__(self, context: Context, stack: ExitStack) -> None:
        self.context = context
        self.stack = stack
        self.scratch = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self.files = 0
        self.unpacked_bytes = 0

    def expand(self, file: File, depth: int = 0) -> list[File]:
        """The file itself or, if it is an archive, everything inside it."""
        self._count(files=1)
        only = self.context.options.only or ""
        if file.name and only not in file.name and not _ARCHIVE.search(file.name):
            return []
        if file.suffix in IMAGE_SUFFIXES or file.suffix in _DOCUMENTS:
            return [file]
        with self.context.skipping(file.name):
            members = self._members(file, nested=depth > 0)
            if members is None:
                return [file]
            if depth == limits.MOST_ARCHIVE_DEPTH:
                raise LimitError(f"Archives are nested more than {depth} deep in {file.name}.")
            return [inner for member in members for inner in self.expand(member, depth + 1)]
        return []

    def _members(self, file: File, *, nested: bool) -> list[File] | None:
        head = file.read(HEAD_BYTES)
        if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            # Seeking backwards in a compressed entry would unpack it from its start each time.
            return self._zip_members(self._unpacked(file, file.name) if nested else file)
        if head[257:262] == b"ustar":
            return self._tar_members(self._unpacked(file, file.name) if nested else file)
        for magic, decompressor in _DECOMPRESSORS.items():
            if head.startswith(magic):
                name = re.sub(r"(?<=[^/])\.(gz|bz2|xz)$", "", file.name, flags=re.IGNORECASE)
                return [self._unpacked(file, name, decompressor)]
        for magic, kind in _UNSUPPORTED.items():
            if head.startswith(magic):
                raise InputError(f"{kind} archives cannot be opened. Repack it as a zip or a tar.")
        return None

    def _zip_members(self, file: File) -> list[File]:
        with _explaining_damage():
            archive = zipfile.ZipFile(self.stack.enter_context(file.opener(file.address)))
        entries = archive.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError("This zip is protected by a password.")
        # An entry never gives more bytes than it declares.
        self._count(unpacked_bytes=sum(entry.file_size for entry in entries))
        opener = archive.open
        return [
            File(_tidy(f"{file.name}/{name}"), entry.file_size, opener, entry)
            for entry, name in zip(entries, self._names(file, entries), strict=True)
            if not name.endswith("/") and not _CLUTTER.search(name)
        ]

    def _names(self, file: File, entries: list[zipfile.ZipInfo]) -> list[str]:
        """Without the UTF-8 flag, zipfile reads a name as cp437, which seldom is what it is."""
        names = [entry.filename for entry in entries]
        doubtful = {
            place: entry.filename.encode("cp437")
            for place, entry in enumerate(entries)
            if not entry.flag_bits & 0x800 and not entry.filename.isascii()
        }
        if doubtful:
            parts = {part: None for name in doubtful.values() for part in name.split(b"/")}
            sample = b" ".join(part for part in parts if not part.isascii())
            encoding = encoding_of(
                sample, ZIP_CODE_PAGES, f"The list of names in {file.name}", self.context
            )
            for place, name in doubtful.items():
                names[place] = name.decode(encoding, "backslashreplace")
        return [name.replace("\\", "/") for name in names]

    def _tar_members(self, file: File) -> list[File]:
        members = []
        encoding = self.context.options.encoding or "utf-8"
        with _explaining_damage():
            stream = self.stack.enter_context(file.opener(file.address))
            opener = partial(_open_part, stream)
            with tarfile.open(fileobj=stream, mode="r:", encoding=encoding) as archive:
                for entry in archive:
                    if entry.isreg() and not entry.issparse() and not _CLUTTER.search(entry.name):
                        name = _tidy(f"{file.name}/{entry.name}")
                        members.append(
                            File(name, entry.size, opener, (entry.offset_data, entry.size))
                        )
                    self._count(files=0 if entry.isreg() else 1, ahead=len(members))
        return members

    def _unpacked(
        self, file: File, name: str, decompressor: Callable[[IO[bytes]], Any] | None = None
    ) -> File:
        if isinstance(file.opener, partial) and not decompressor:
            return file
        start = end = self.scratch.seek(0, os.SEEK_END)
        with file.open() as packed:
            stream = decompressor(packed) if decompressor else packed
            while block := stream.read(2**20):
                self._count(unpacked_bytes=len(block))
                self.scratch.seek(end)
                end += self.scratch.write(block)
        return File(name, end - start, partial(_open_part, self.scratch), (start, end - start))

    def _count(self, *, files: int = 0, unpacked_bytes: int = 0, ahead: int = 0) -> None:
        self.files += files
        self.unpacked_bytes += unpacked_bytes
        if self.files + ahead > limits.MOST_FILES:
            raise LimitError(f"The data is over the limit of {limits.MOST_FILES:,} files.")
        if self.unpacked_bytes > limits.MOST_UNPACKED_BYTES:
            most = limits.MOST_UNPACKED_BYTES // limits.GIB
            raise LimitError(f"Unpacked, the data is over the limit of {most} GiB.")


def _open_part(whole: IO[bytes], span: tuple[int, int]) -> IO[bytes]:
    return io.BufferedReader(_Part(whole, *span))


class _Part(io.RawIOBase):
    """A stretch of a larger file, as a file of its own."""

    def __init__(self, whole: IO[bytes], start: int, size: int) -> None:
        self.whole, self.start, self.size = whole, start, size
        self.position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self.position = max(0, offset + (0, self.position, self.size)[whence])
        return self.position

    def readinto(self, buffer: Any) -> int:
        self.whole.seek(self.start + self.position)
        block = self.whole.read(max(0, min(len(buffer), self.size - self.position, 2**22)))
        buffer[: len(block)] = block
        self.position += len(block)
        return len(block)


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise InputError("There is no permission to read this file.") from error
    except NotImplementedError as error:
        raise InputError("This is packed by a method that cannot be unpacked here.") from error
    except _DAMAGE as error:
        raise InputError("This file is damaged or cut short.") from error
