"""The M-type records of the ETL character database (ETL-1, ETL-6 and ETL-7).

The layout is AIST's, from http://etlcdb.db.aist.go.jp/etlcdb/etln/form_m.htm.
"""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from ocrsite.ml.readers.buffers import read_array
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Part
from ocrsite.ml.readers.formats import is_text, register

HEIGHT, WIDTH = 63, 64
RECORD = np.dtype(
    {
        "names": ["reading", "jis_code", "pixels"],
        "formats": ["S2", "u1", ("u1", HEIGHT * WIDTH // 2)],
        "offsets": [2, 6, 32],
        "itemsize": 2052,
    }
)
# JIS X 0201 has no code for these two old kana, so only their readings tell them from イ and エ.
_OLD_KANA = {b"WI": "ヰ", b"WE": "ヱ"}


def _is_m_type(file: File, head: bytes) -> bool:
    """There is no signature, but a record starts with a small number and a readable character."""
    starts = [head[start : start + 12] for start in range(0, len(head) - 12, RECORD.itemsize)]
    is_record = re.compile(rb"[\x00-\x3f].[ -~]{2}[\x00-\x3f].{3}[\x00-\x03]{2}[\x00-\x02]", re.S)
    is_whole = file.size % RECORD.itemsize == 0 or len(starts) > 1
    return bool(starts) and is_whole and not is_text(head) and all(map(is_record.match, starts))


@register(_is_m_type)
def read_etl(file: File, context: Context) -> Iterator[Part]:
    count, left_over = divmod(file.size, RECORD.itemsize)
    if left_over:
        context.skip(f"{file.name}, record {count + 1}", "This record is cut short.")
    with file.open() as stream:
        records = read_array(stream, (count, RECORD.itemsize), np.dtype("u1")).view(RECORD)[:, 0]
    # Each byte holds two pixels of sixteen grey levels, the left one in its high bits.
    images = np.empty((count, HEIGHT * WIDTH), np.uint8)
    np.right_shift(records["pixels"], 4, out=images[:, 0::2])
    np.bitwise_and(records["pixels"], 0x0F, out=images[:, 1::2])
    images *= 255 // 15
    codes = zip(records["reading"].tolist(), records["jis_code"].tolist(), strict=True)
    labels = np.array([_character(*code) for code in codes], object)
    yield Part(file.name, images.reshape(count, HEIGHT, WIDTH), labels, is_fitted=True)


def _character(reading: bytes, jis_code: int) -> str:
    """The record's character, with katakana at full width; empty if it has none."""
    if reading in _OLD_KANA:
        return _OLD_KANA[reading]
    character = bytes([jis_code]).decode("shift_jisx0213", "ignore")
    return unicodedata.normalize("NFKC", character) if character.isprintable() else ""
