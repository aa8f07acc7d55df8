"""The names of a zip's entries, which older tools write in the code page of their computer."""

import zipfile
from collections.abc import Sequence

from ocrsite.ml.readers.context import Context

_UTF8_FLAG = 0x800


def entry_names(entries: Sequence[zipfile.ZipInfo], context: Context) -> list[str]:
    """Each entry's name as text, with forward slashes."""
    return [_name(entry, context).replace("\\", "/") for entry in entries]


def _name(entry: zipfile.ZipInfo, context: Context) -> str:
    if entry.flag_bits & _UTF8_FLAG or entry.filename.isascii():
        return entry.filename
    return entry.filename.encode("cp437").decode(context.options.encoding or "utf-8", "replace")
