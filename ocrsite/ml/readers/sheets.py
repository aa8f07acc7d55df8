"""Narrow tables of special kinds: pixels in one cell, one-hot labels, a label in each file."""

import re
from collections.abc import Sequence

import numpy as np

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.columns import from_one_hot
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Finding, Sheet
from ocrsite.ml.readers.pixel_tables import LEAST_PIXELS, Columns, read_table

_NUMBERS = re.compile(r"[-+.\deE\s,;\[\]]+")
_AS_SPACES = str.maketrans(",;[]", "    ")
_SIDECAR_SUFFIX = re.compile(r"(?:\.gt)?\.\w+$")


def interpreted(sheet: Sheet, context: Context) -> Finding:
    """The images, if a column holds all of each one's pixels; else the sheet, with plain labels."""
    for place, cells in enumerate(sheet.columns):
        if _NUMBERS.fullmatch(cells[-1]) and len(_split(cells[-1])) >= LEAST_PIXELS:
            return _with_packed_pixels(sheet, place, context)
    return _with_one_hot_folded(sheet)


def with_sidecars_joined(sheets: Sequence[Sheet], images: Sequence[File]) -> list[Sheet]:
    """Make one label table of files such as `17.gt.txt`, which hold the label of `17.png` alone."""
    lone = [sheet for sheet in sheets if len(sheet) == len(sheet.columns) == 1]
    paths = {file.name.rpartition(".")[0]: file.name for file in images} if lone else {}
    owners = {sheet: path for sheet in lone if (path := paths.get(_stem(sheet.name)))}
    if len(owners) < 2:
        return list(sheets)
    columns = [["image", *owners.values()], ["label", *(sheet.columns[0][0] for sheet in owners)]]
    joined = Sheet("the text files beside the images", columns)
    return [joined, *(sheet for sheet in sheets if sheet not in owners)]


def _stem(name: str) -> str:
    return _SIDECAR_SUFFIX.sub("", name)


def _split(cell: str) -> list[str]:
    return cell.translate(_AS_SPACES).split()


def _with_packed_pixels(sheet: Sheet, place: int, context: Context) -> Finding:
    start = int(not _NUMBERS.fullmatch(sheet.columns[place][0]))
    try:
        cells = (cell.translate(_AS_SPACES) for cell in sheet.columns[place][start:])
        pixels = np.loadtxt(cells, np.float32, comments=None, ndmin=2)
    except ValueError as error:
        raise InputError("The cells of pixels do not all hold as many numbers.") from error
    if len(pixels) != len(sheet) - start:
        raise InputError("Some rows of this table have no pixels.")
    titles = [column[0] if start else str(number) for number, column in enumerate(sheet.columns, 1)]
    others = [other for other in range(len(titles)) if other != place]
    texts = [sheet.columns[other][start:] for other in others]
    return read_table(sheet.name, Columns(titles, [place], [], others), [(pixels, texts)], context)


def _with_one_hot_folded(sheet: Sheet) -> Sheet:
    """Columns with a 1 under each row's class become one column of the classes' titles."""
    flags = [column for column in sheet.columns if {*map(str.strip, column[1:])} <= {"0", "1"}]
    if len(flags) < 3 or len(sheet) < 3:
        return sheet
    is_on = np.array([[cell.strip() == "1" for cell in column] for column in flags]).T
    titles = [column[0].strip() for column in flags]
    has_header = not set(titles) <= {"0", "1"}
    numbers = from_one_hot(is_on[int(has_header) :])
    if numbers is None:
        return sheet
    labels = ["label", *(titles[n] for n in numbers)] if has_header else list(map(str, numbers))
    return Sheet(sheet.name, [*(one for one in sheet.columns if one not in flags), labels])
