"""The entries of zip and tar archives, read in place: none is ever written under its own name."""

import io
import os
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import limits
from ocrsite.ml.readers.files import File

_SMALL_ENTRY_BYTES = 2**20
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_LOCAL_HEADER = struct.Struct("<26xHH")
# The records that end a zip, each with its number of entries and the size of their directory.
_END_RECORDS = {b"PK\x05\x06": struct.Struct("<10xHI"), b"PK\x06\x06": struct.Struct("<32xQQ")}


def zip_entries(stream: IO[bytes], encoding: str) -> Iterator[File]:
    """`encoding` is that of the names which are not marked as UTF-8."""
    _require_modest_directory(stream)
    archive = zipfile.ZipFile(stream)
    opener = partial(_open_zip_entry, archive, stream)
    for entry in archive.infolist():
        if entry.flag_bits & _ENCRYPTED:
            raise InputError("This zip is protected by a password.")
        name = entry.orig_filename
        if not entry.flag_bits & _UTF8_NAME and not name.isascii():
            # zipfile has read it as cp437, which it seldom is.
            name = name.encode("cp437").decode(encoding, "surrogateescape")
        if not name.endswith(("/", "\\")):
            yield File(name.replace("\\", "/"), entry.file_size, opener, entry)


def tar_entries(stream: IO[bytes], encoding: str) -> Iterator[File]:
    """Links and devices are left out."""
    opener = partial(open_stretch, stream)
    with tarfile.open(fileobj=stream, mode="r:", encoding=encoding) as archive:
        for count, entry in enumerate(archive, 1):
            limits.require_files(count)
            if entry.isreg() and not entry.issparse():
                yield File(entry.name, entry.size, opener, (entry.offset_data, entry.size))
        # tarfile takes a cut between two entries for the end.
        stream.seek(archive.offset)
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError


def open_stretch(whole: IO[bytes], span: tuple[int, int]) -> IO[bytes]:
    """So many bytes from that place in a larger file, as a file of their own."""
    return io.BufferedReader(_Stretch(whole, *span))


def _require_modest_directory(stream: IO[bytes]) -> None:
    """zipfile would build an object for every entry before they could be counted."""
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - 2**16 - 128))
    tail = stream.read()
    end = tail.rfind(b"PK\x05\x06")
    # Zip64's record, and the 20 bytes that locate it, come just before the plain one.
    for start in (end - 76, end):
        record = _END_RECORDS.get(tail[start : start + 4]) if start >= 0 else None
        if record and start + record.size <= len(tail):
            entries, size = record.unpack_from(tail, start)
            return limits.require_files(max(entries, size // limits.DIRECTORY_BYTES_PER_FILE))
    return None


def _open_zip_entry(
    archive: zipfile.ZipFile, stream: IO[bytes], entry: zipfile.ZipInfo
) -> IO[bytes]:
    """An entry never gives more bytes than it declares."""
    # With its other methods, zipfile unpacks without bound.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("This is packed by an unusual method. Repack it as an ordinary zip.")
    if max(entry.file_size, entry.compress_size) > _SMALL_ENTRY_BYTES:
        return archive.open(entry)
    # For a tiny image, zipfile's stream costs more than decoding the image does.
    stream.seek(entry.header_offset)
    header = stream.read(_LOCAL_HEADER.size).ljust(_LOCAL_HEADER.size)
    stream.seek(sum(_LOCAL_HEADER.unpack(header)), os.SEEK_CUR)
    content = stream.read(entry.compress_size)
    if entry.compress_type == zipfile.ZIP_DEFLATED:
        content = zlib.decompressobj(-zlib.MAX_WBITS).decompress(content, entry.file_size + 1)
    if len(content) != entry.file_size or zlib.crc32(content) != entry.CRC:
        raise zipfile.BadZipFile
    return io.BytesIO(content)


class _Stretch(io.RawIOBase):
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
