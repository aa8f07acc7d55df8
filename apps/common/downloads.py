"""Responses that the browser saves, with names and cells that are safe whatever users typed."""

import csv
import io
import re
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import IO

from asgiref.sync import sync_to_async
from django.http import FileResponse

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


class Download(FileResponse):
    """`content` as the file `name` + `suffix`. It is sent a block at a time, and then closed."""

    block_size = 2**20

    def __init__(self, content: bytes | IO[bytes], name: str, suffix: str) -> None:
        stem = re.sub(r"[^\w.-]+", "-", name).strip(".-")[:80] or "download"
        file = io.BytesIO(content) if isinstance(content, bytes) else content
        super().__init__(file, as_attachment=True, filename=stem + suffix)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        # Under ASGI, Django would read the whole file into memory before it sent any.
        blocks = iter(self)
        while block := await sync_to_async(lambda: next(blocks, b""))():
            yield block


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A table that a spreadsheet opens as UTF-8, with no text taken for a formula."""
    table = io.StringIO()
    csv.writer(table).writerows(map(_as_text, row) for row in (header, *rows))
    return table.getvalue().encode("utf-8-sig")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
