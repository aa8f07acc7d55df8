"""Image files as a part of a dataset: labelled by a table, by their folders or by their names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Mask, Pixels
from ocrsite.ml.dataset import Split
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Part, Sheet
from ocrsite.ml.readers.fitting import fit_files
from ocrsite.ml.readers.label_tables import LabelTable, match_table
from ocrsite.ml.readers.path_labels import Candidate, candidates, choose
from ocrsite.ml.readers.split_names import NO_SPLIT, split_named_in, split_of_word, words

NO_CLASS = "This image belongs to no class: no folder, file name or label table gives it one."
_MOST_TABLES = 200


class ImageFiles:
    """Works out from the names alone which files can be labelled, and decodes only those."""

    def __init__(self, files: Sequence[File], sheets: Sequence[Sheet], context: Context) -> None:
        self.context = context
        # The order is the same in a zip as in the folder unpacked from it, and 2 is before 10.
        self.files = sorted(files, key=_natural_order)
        paths = [file.name for file in self.files]
        self.split = splits_of_paths(paths)
        usable = [] if context.options.label_pattern else nlargest(_MOST_TABLES, sheets, key=len)
        self.tables = [table for sheet in usable if (table := match_table(sheet, paths))]
        self.by_path, self.candidates = self._left_to_paths(paths)

        self.is_labelled = self._listed()
        for candidate in self.candidates:
            self.is_labelled[self.by_path] |= np.fromiter(map(bool, candidate.labels), bool)

    def __len__(self) -> int:
        return int(self.is_labelled.sum())

    def read(self) -> Part:
        wanted = np.flatnonzero(self.is_labelled)
        images, is_read = fit_files([self.files[index] for index in wanted], self.context)
        is_unreadable = np.zeros(len(self.files), bool)
        is_unreadable[wanted[~is_read]] = True
        labels = self._labels(images, row_of=np.maximum(np.cumsum(self.is_labelled) - 1, 0))
        for index in np.flatnonzero((labels == "") & ~is_unreadable):
            self.context.skip(self.files[index].name, NO_CLASS)
        keep = is_read & (labels[wanted] != "")
        name = self.files[0].name.partition("/")[0]
        return Part(name, images, labels[wanted], self.split[wanted], is_fitted=True).only(keep)

    def _listed(self) -> Mask:
        is_listed = np.zeros(len(self.files), bool)
        for table in self.tables:
            is_listed[table.files] = True
        return is_listed

    def _left_to_paths(self, paths: list[str]) -> tuple[NDArray[np.intp], list[Candidate]]:
        """The files of each split that the tables say little about, and ways to label them."""
        is_listed = self._listed()
        sides = [side for side in set(self.split) if is_listed[self.split == side].mean() < 0.5]
        left = np.flatnonzero(np.isin(self.split, sides) & ~is_listed)
        found = candidates([paths[index] for index in left], self.context) if len(left) else []
        if self.tables:
            # Beside a table, only a folder per class is sure enough to add labels of its own.
            found = [one for one in found[:1] if one.is_folder and len(set(one.labels)) > 1]
        return left, found

    def _labels(self, images: Pixels, row_of: NDArray[np.intp]) -> NDArray[np.object_]:
        labels = np.full(len(self.files), "", object)
        if self.candidates:
            own = np.flatnonzero(self.is_labelled[self.by_path])
            found = [replace(one, labels=[one.labels[i] for i in own]) for one in self.candidates]
            rows = row_of[self.by_path[own]]
            shown = images if len(rows) == len(images) else images[rows]
            labels[self.by_path[own]] = choose(found, shown, self.context).labels
        for table in self.tables:
            labels[table.files] = table.labels(lambda files: images[row_of[files]], self.context)
            self._take_split_and_gaps(table)
        return labels

    def _take_split_and_gaps(self, table: LabelTable) -> None:
        named = table.split != NO_SPLIT
        self.split[np.array(table.files)[named]] = table.split[named]
        for path in table.missing:
            self.context.skip(path, f"{table.sheet.name} lists this, but no one file matches it.")


def splits_of_paths(paths: Sequence[str]) -> NDArray[np.int8]:
    """From the folders or, if they name none, from names such as `train_1.png` and `test_1.png`."""
    split = np.array([split_named_in(path.rpartition("/")[0]) for path in paths], np.int8)
    sample = paths[:: len(paths) // 1000 + 1]
    named = Counter(map(_split_in_name, sample))
    if (split == NO_SPLIT).all() and named[Split.TRAIN] and len(named) > 1 and not named[NO_SPLIT]:
        return np.array([_split_in_name(path) for path in paths], np.int8)
    return split


def _split_in_name(path: str) -> int:
    splits = (split_of_word(word) for word in words(path.rpartition("/")[2]))
    return next((split for split in splits if split is not None), NO_SPLIT)


def _natural_order(file: File) -> tuple[int, str]:
    return len(file.name), file.name
