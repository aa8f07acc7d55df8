"""A short cut for tiny, plain PNG and JPEG files, where Pillow's overhead is most of the work."""

import re
import struct

import cv2
import numpy as np

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.readers.limits import MOST_SIDE_PX

_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_PNG_END = b"IEND\xaeB`\x82"
_PNG_GREY, _PNG_RGB = b"\x08\x00", b"\x08\x02"
_PNG_NEEDING_CARE = re.compile(b"tRNS|eXIf|iCCP|acTL")
_JPEG_FRAMES = (0xC0, 0xC2)
# JFIF, quantisation tables, Huffman tables, a restart interval and a comment. EXIF may turn it.
_JPEG_PLAIN_SEGMENTS = (0xE0, 0xDB, 0xC4, 0xDD, 0xFE)


def decode_if_tiny(content: bytes) -> Pixels | None:
    """Grey pixels, or None for any file that needs more care, a damaged one included."""
    if 0 < (_png_side(content) or _jpeg_side(content)) <= MOST_SIDE_PX:
        pixels: Pixels | None = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_ANYCOLOR)
        if pixels is not None:
            return grey(pixels[..., ::-1] if pixels.ndim == 3 else pixels)
    return None


def grey(pixels: Pixels) -> Pixels:
    """(H, W) from (H, W) or RGB."""
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def _png_side(content: bytes) -> int:
    is_plain = (
        content.startswith(_PNG_START)
        and content.endswith(_PNG_END)
        and content[24:26] in (_PNG_GREY, _PNG_RGB)
        and not _PNG_NEEDING_CARE.search(content, 0, content.find(b"IDAT"))
    )
    return max(struct.unpack_from(">II", content, 16)) if is_plain else 0


def _jpeg_side(content: bytes) -> int:
    if not (content.startswith(b"\xff\xd8") and content.endswith(b"\xff\xd9")):
        return 0
    place = 2
    while place + 10 <= len(content) and content[place] == 0xFF:
        marker, length, _, height, width, channels = struct.unpack_from(">xBHBHHB", content, place)
        if marker in _JPEG_FRAMES:
            return max(height, width) if channels in (1, 3) else 0
        if marker not in _JPEG_PLAIN_SEGMENTS:
            break
        place += 2 + length
    return 0
