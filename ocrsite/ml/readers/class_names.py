"""What classes are called: tidying names, ordering them, and files that name numbered classes."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from natsort import natsorted

from ocrsite.ml.dataset import Dataset
from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.findings import Array, Sheet
from ocrsite.ml.readers.limits import MOST_CLASS_NAME_LENGTH, MOST_CLASSES

_NAMING_FILE = re.compile(
    r"label|class|map|name|char|alphabet|dict|synset|categor|letter|symbol|vocab", re.IGNORECASE
)


def tidy_name(name: str) -> str:
    """A class name as it is kept; raise `InputError` if it is too long."""
    name = re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", unicodedata.normalize("NFC", name)).strip()
    if len(name) > MOST_CLASS_NAME_LENGTH:
        raise InputError(
            f"The class name “{name[:30]}…” is over the limit of {MOST_CLASS_NAME_LENGTH} "
            f"characters."
        )
    return name


def in_class_order(names: Iterable[str]) -> list[str]:
    """1, 2, 10, then A to Z, then a to z."""
    return natsorted(sorted(names))


def renamed(dataset: Dataset, new_names: Mapping[str, str]) -> Dataset:
    """Classes that are given one name become one class."""
    if not new_names:
        return dataset
    if unknown := new_names.keys() - set(dataset.classes):
        raise InputError(f"There is no class “{min(unknown)}” to rename.")
    names = [tidy_name(new_names.get(name, "")) or name for name in dataset.classes]
    classes = {name: number for number, name in enumerate(in_class_order(set(names)))}
    numbers = np.array([classes[name] for name in names], np.int64)
    return replace(dataset, labels=numbers[dataset.labels], classes=tuple(classes))


def as_sheet(array: Array) -> Sheet | None:
    """An array that may name classes, as a sheet."""
    values = array.values
    if not (1 <= values.ndim <= 2 and 1 < len(values) <= MOST_CLASSES):
        return None
    if values.ndim == 2 and values.shape[1] <= 3 and values.dtype.kind in "iu":
        return Sheet(array.name, values.T.astype(str).tolist())
    if values.ndim == 1 and values.dtype.kind == "U":
        return Sheet(array.name, [values.tolist()])
    return None


def names_in(sheet: Sheet, labels: Sequence[str]) -> dict[str, str] | None:
    """What the sheet calls each label, if it is a list of class names or a mapping to them."""
    if not _NAMING_FILE.search(sheet.name.rpartition("/")[2]) or len(sheet) > MOST_CLASSES + 1:
        return None
    columns = [[cell.strip() for cell in column] for column in sheet.columns]
    names = _mapped(columns, labels) if len(columns) > 1 else _listed(columns[0], labels)
    return names if names and all(names.values()) else None


def _key(label: str) -> str:
    return str(int(label)) if label.isdecimal() and len(label) < 20 else label


def _listed(names: list[str], labels: Sequence[str]) -> dict[str, str] | None:
    """Line n names class n; counted from 1 if there is no class 0 and the list would end early."""
    keys = [_key(label) for label in labels]
    is_numbered = all(key.isdecimal() and len(key) < 10 for key in keys)
    if not is_numbered or len(set(names)) < len(names) or set(names) == set(labels):
        return None
    numbers = list(map(int, keys))
    start = int(min(numbers) > 0 and max(numbers) == len(names))
    if max(numbers) - start >= len(names):
        return None
    return {label: names[number - start] for label, number in zip(labels, numbers, strict=True)}


def _mapped(columns: list[list[str]], labels: Sequence[str]) -> dict[str, str] | None:
    """One column holds each label once; the best of the others holds its name or its code point."""
    wanted = {_key(label) for label in labels}
    for keys in columns:
        rows = {_key(cell): row for row, cell in enumerate(keys)}
        if len(rows) < len(keys) or not wanted <= rows.keys():
            continue
        others = [
            {label: column[rows[_key(label)]] for label in labels}
            for column in columns
            if column is not keys
        ]
        in_words = [one for one in others if not all(map(str.isdecimal, one.values()))]
        if in_words and all(key.isdecimal() or len(key) > 1 for key in wanted):
            return min(in_words, key=lambda names: sum(map(len, names.values())))
        if not in_words and all(map(str.isdecimal, wanted)):
            return _from_code_points(others[0])
    return None


def _from_code_points(codes: dict[str, str]) -> dict[str, str] | None:
    """EMNIST's mapping files give each class as a number such as 65, for A."""
    if not all(len(code) < 8 and 32 < int(code) <= sys.maxunicode for code in codes.values()):
        return None
    return {label: chr(int(code)) for label, code in codes.items()}
