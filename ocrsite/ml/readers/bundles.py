"""Packing files as one archive: as they were uploaded, and as they may be kept."""

import re
import shutil
import zipfile
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import IO

from ocrsite.ml.errors import InputError
from ocrsite.ml.images.decoding import without_metadata
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.formats import read_file
from ocrsite.ml.readers.listing import Bundle, listing
from ocrsite.ml.readers.options import ReadOptions

_SIMPLE_FORMATS = (b"\x89PNG", b"\xff\xd8", b"BM", *(b"P%d" % kind for kind in range(1, 7)))
_METADATA = re.compile(rb"Exif|eXIf|ns\.adobe\.com|Photoshop 3|[tiz][ET]Xt")


def pack(files: Iterable[tuple[str, IO[bytes]]], target: IO[bytes]) -> None:
    """Write named streams as a bundle."""
    with zipfile.ZipFile(target, "w") as archive:
        for name, stream in files:
            with archive.open(name, "w", force_zip64=True) as entry:
                shutil.copyfileobj(stream, entry)


def repack_without_metadata(
    bundle: Bundle,
    options: ReadOptions,
    unused: Collection[str],
    target: IO[bytes],
    report: Callable[[float], None],
) -> None:
    """Write the files that a reading used, with no photo's place, device or owner.

    The `unused` ones go, since a video or a sidecar file beside a photo tells the place as well.
    Raise `InputError` if such data lies where it cannot be taken out.
    """
    context = Context(options, lambda fraction: None)
    with (
        listing(bundle, context) as files,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for done, file in enumerate(files):
            report(done / len(files))
            if file.name in unused:
                continue
            images = [found for found in read_file(file, context) if isinstance(found, File)]
            if images == [file]:
                with suppress(InputError):
                    archive.writestr(file.name, _scrubbed(file.read()), zipfile.ZIP_STORED)
            elif any(_may_have_metadata(image.read()) for image in images):
                raise InputError(f"The images inside {file.name} may tell where they were taken.")
            else:
                with file.open() as stream, archive.open(file.name, "w", force_zip64=True) as entry:
                    shutil.copyfileobj(stream, entry)


def _scrubbed(content: bytes) -> bytes:
    return without_metadata(content)[0] if _may_have_metadata(content) else content


def _may_have_metadata(content: bytes) -> bool:
    return not content.startswith(_SIMPLE_FORMATS) or bool(_METADATA.search(content))
