"""Labels from a table beside the images, whose paths need not be spelled as the files' are."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.images.decoding import SUFFIXES as IMAGE_SUFFIXES
from ocrsite.ml.readers.columns import asked_for, splits_in, tidy_labels, titled_as_labels
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.evidence import describe, front_runners, supports
from ocrsite.ml.readers.findings import Sheet
from ocrsite.ml.readers.options import AmbiguityError
from ocrsite.ml.readers.split_names import NO_SPLIT, split_named_in

# Not the one that starts an escaped byte.
_BACKSLASH = re.compile(r"\\(?!x[89a-f][0-9a-f])")
_SEVERAL = -1
_ROWS_TRIED = 50


@dataclass(frozen=True, eq=False)
class LabelTable:
    """A sheet whose rows were matched with files. `files` holds each matched row's file."""

    sheet: Sheet
    files: list[int]
    columns: dict[str, list[str]]
    places: dict[str, int]
    split: NDArray[np.int8]
    missing: list[str]

    def labels(self, images: Callable[[list[int]], Pixels], context: Context) -> list[str]:
        """Each matched row's label, from the column that was asked for or is clearly meant."""
        offers = {title: describe(cells) for title, cells in self.columns.items()}
        title = asked_for(self.places, len(self.sheet.columns), context)
        if title is None:
            title = titled_as_labels(list(offers)) or self._borne_out(offers, images)
            context.assume(f"The labels were taken from {self.sheet.name}, column “{title}”.")
        context.chosen["label_column"] = title
        context.choices["label_column"] = offers
        return self.columns[title]

    def _borne_out(self, offers: dict[str, str], images: Callable[[list[int]], Pixels]) -> str:
        best = list(offers)
        if len(best) > 1:
            best = front_runners(supports(images(self.files), self.columns))
        if len(best) > 1:
            question = f"Which column of {self.sheet.name} holds the labels?"
            raise AmbiguityError(question, "label_column", {title: offers[title] for title in best})
        return best[0]


def match_table(sheet: Sheet, paths: Sequence[str]) -> LabelTable | None:
    """The sheet as a label table, if one of its columns names these files."""
    if len(sheet.columns) < 2:
        return None
    index = _PathIndex(paths, sheet.name)
    step = len(sheet) // _ROWS_TRIED + 1
    fits = [index.fit(column[::step]) for column in sheet.columns]
    key = max(range(len(fits)), key=fits.__getitem__)
    if not fits[key] or _lists_the_folders(sheet.columns[key], paths):
        return None
    matches = [index.find(cell) for cell in sheet.columns[key]]
    has_header = matches[0] is None and not _has_image_suffix(sheet.columns[key][0])
    rows = [row for row, file in enumerate(matches) if file is not None]
    split = np.full(len(rows), split_named_in(sheet.name.rpartition("/")[2]), np.int8)
    columns, places = {}, {}
    for place, column in enumerate(sheet.columns):
        cells = [column[row] for row in rows]
        if (splits := splits_in(cells)) is not None:
            split = splits
        elif place != key and any(cells):
            title = (column[0].strip() if has_header else "") or str(place + 1)
            columns[title], places[title] = tidy_labels(cells), place
    missing = [
        cell
        for cell, file in zip(sheet.columns[key][has_header:], matches[has_header:], strict=True)
        if file is None and cell.strip()
    ]
    files = [file for file in matches if file is not None]
    return LabelTable(sheet, files, columns, places, split, missing) if columns else None


def _lists_the_folders(cells: list[str], paths: Sequence[str]) -> bool:
    """A table of class names numbers the classes, and there may be files of those numbers too."""
    folders = {path.rpartition("/")[0].rpartition("/")[2] for path in paths} - {""}
    return len(folders) > 1 and len(cells) <= 2 * len(folders) and folders <= set(cells)


class _PathIndex:
    """Finds a file by as much of the end of its path as a table's row shares with it."""

    def __init__(self, paths: Sequence[str], table: str) -> None:
        self.exact: dict[str, int] = {}
        self.loose: dict[str, int] = {}
        for number in _within_reach(paths, table):
            for ending in _endings(paths[number]):
                self._add(self.exact, ending, number)
                self._add(self.loose, _loosened(ending), number)

    def fit(self, cells: list[str]) -> float:
        """How surely these cells name files: 0 if they do not."""
        found = [cell for cell in cells if self.find(cell) is not None]
        if any(map(_has_image_suffix, found)):
            return 1 + len(found) / len(cells)
        # Bare numbers name files only if nearly all do, and each a different one.
        share = len(set(found)) / max(1, len(cells) - 1)
        return min(share, 1) if share >= 0.8 and len(found) > 1 else 0

    def find(self, cell: str) -> int | None:
        path = unicodedata.normalize("NFC", _BACKSLASH.sub("/", cell.strip()))
        for ending in _endings(path):
            number = self.exact.get(ending)
            number = self.loose.get(_loosened(ending)) if number is None else number
            if number is not None:
                return None if number == _SEVERAL else number
        return None

    @staticmethod
    def _add(index: dict[str, int], key: str, number: int) -> None:
        if index.setdefault(key, number) != number:
            index[key] = _SEVERAL


def _within_reach(paths: Sequence[str], table: str) -> Sequence[int]:
    """`test/labels.csv` and `test.csv` speak of `test/1.png`, and not of `train/1.png`."""
    folder, _, name = table.rpartition("/")
    reach: Sequence[int] = range(len(paths))
    for prefix in (f"{folder}/", f"{table}/"):
        reach = [number for number in reach if paths[number].startswith(prefix)] or reach
    if (split := split_named_in(name)) != NO_SPLIT:
        folders = (paths[number].rpartition("/")[0] for number in reach)
        own = zip(reach, folders, strict=True)
        reach = [number for number, folder in own if split_named_in(folder) == split] or reach
    return reach


def _endings(path: str) -> Iterator[str]:
    """The last three names of the path, then two, then one."""
    names = path.rsplit("/", 3)[-3:]
    return ("/".join(names[start:]) for start in range(len(names)))


def _loosened(path: str) -> str:
    """Without letter case, suffix, or the leading zeros that a spreadsheet drops from a number."""
    stem = (path.rpartition(".")[0] if _has_image_suffix(path) else path).casefold()
    return stem.lstrip("0") or "0" if stem.isdecimal() else stem


def _has_image_suffix(cell: str) -> bool:
    return "." + cell.strip().rpartition(".")[2].lower() in IMAGE_SUFFIXES and "." in cell
