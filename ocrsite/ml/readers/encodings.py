"""Class names that are not UTF-8: Windows writes zip names and tables in its country's code page.

A few letters cannot tell one code page from another, so the user is asked. Until then a byte that
is no text stays in its name as an escape such as `\\x80`, which matters only in a class's name.
"""

import re
from collections.abc import Iterable
from contextlib import suppress

from ocrsite.ml.readers.options import AmbiguityError

CODE_PAGES = {
    "cp866": "Cyrillic, in a zip",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "gbk": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "cp850": "Western European, in a zip",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1253": "Greek",
    "cp1256": "Arabic",
}
_ESCAPED_BYTE = re.compile(rb"\\x([89a-f][0-9a-f])")


def require_legible(names: Iterable[str]) -> None:
    """Raise `AmbiguityError`, showing some names in each code page, if any holds escaped bytes."""
    encoded = (name.encode(errors="replace") for name in names)
    garbled = [_unescaped(name) for name in encoded if _ESCAPED_BYTE.search(name)][:5]
    if garbled:
        shown = {page: " ".join(_legible(garbled, page)) for page in CODE_PAGES}
        choices = {page: text[:30] for page, text in shown.items() if text} or CODE_PAGES
        question = "The class names are not in UTF-8. In which encoding do they look right?"
        raise AmbiguityError(question, "encoding", choices)


def _unescaped(name: bytes) -> bytes:
    return _ESCAPED_BYTE.sub(lambda escape: bytes([int(escape[1], 16)]), name)


def _legible(names: list[bytes], page: str) -> Iterable[str]:
    for name in names:
        with suppress(UnicodeDecodeError):
            yield name.decode(page)
