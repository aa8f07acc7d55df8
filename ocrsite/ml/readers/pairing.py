"""Matching arrays of images with arrays of labels, by their lengths and then by their names."""

import os
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.columns import (
    from_one_hot,
    is_numbering,
    label_rank,
    tidy_labels,
    titled_as_labels,
)
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.evidence import describe
from ocrsite.ml.readers.findings import Array, Part, Sheet
from ocrsite.ml.readers.options import AmbiguityError
from ocrsite.ml.readers.pixel_tables import LEAST_PIXELS, read_matrix
from ocrsite.ml.readers.split_names import NO_SPLIT, split_named_in

_MOST_PAIRED = 500


def pair(
    arrays: Sequence[Array], sheets: Sequence[Sheet], context: Context
) -> tuple[list[Part], set[str]]:
    """The labelled images among the arrays, and the names of all that went into them."""
    labels = {array.name: found for array in arrays if (found := _as_labels(array)) is not None}
    images = [array for array in arrays if array.name not in labels and could_be_images(array)]
    offers = [*labels.items(), *(offer for sheet in sheets for offer in _in_sheet(sheet, context))]
    parts, used = [], set()
    if len(images) <= _MOST_PAIRED:
        for array, (name, values) in _matches(images, offers[: 4 * _MOST_PAIRED], context):
            # MATLAB's users count images along the last axis.
            is_first = len(array.values) == len(values)
            pixels = array.values if is_first else np.moveaxis(array.values, -1, 0)
            parts.append(Part(array.name, pixels, values))
            used |= {array.name, name}
    alone = [array for array in images if array.name not in used]
    tables = [part for array in alone if (part := _as_table(array, context))]
    parts += tables or ([] if parts else _class_per_array(alone, context))
    return parts, used | {part.name for part in parts}


def could_be_images(array: Array) -> bool:
    values = array.values
    is_wide = values.ndim == 2 and min(values.shape) > 1 and max(values.shape) >= LEAST_PIXELS
    return values.dtype.kind in "biuf" and values.size > 0 and (is_wide or values.ndim in (3, 4))


def _as_labels(array: Array) -> NDArray[Any] | None:
    values = np.atleast_1d(array.values.squeeze())
    if values.ndim == 1 and values.dtype.kind in "US":
        texts = (
            np.strings.decode(values, "utf-8", "replace") if values.dtype.kind == "S" else values
        )
        return np.array(tidy_labels(texts.tolist()), object)
    if values.dtype.kind not in "biuf" or not values.size:
        return None
    if values.ndim == 1:
        is_whole = bool(np.all((np.abs(values) < np.float64(2**53)) & (values == np.round(values))))
        return values.astype(np.int64) if is_whole else None
    if values.ndim == 2 and values[:64, :64].max() <= 1:
        for rows in (values, values.T):
            if from_one_hot(rows[:64]) is not None and (found := from_one_hot(rows)) is not None:
                return found
    # QMNIST gives each label seven more numbers, about its writer.
    if values.ndim == 2 and values.shape[1] < LEAST_PIXELS and _rank(array.name) is not None:
        return _as_labels(Array(array.name, values[:, 0]))
    return None


def _in_sheet(sheet: Sheet, context: Context) -> Iterator[tuple[str, NDArray[Any]]]:
    """The sheet's labels, read both with and without a header."""
    titles = [column[0].strip() for column in sheet.columns]
    title = context.options.label_column
    title = title if title in titles else titled_as_labels(titles)
    cells = sheet.columns[titles.index(title) if title is not None else -1]
    if len(sheet) == 1:
        cells = titles
    labels = np.array(tidy_labels(cells), object)
    if title is None:
        yield sheet.name, labels
    yield sheet.name, labels[1:]


def _matches(
    images: Sequence[Array], offers: Sequence[tuple[str, NDArray[Any]]], context: Context
) -> list[tuple[Array, tuple[str, NDArray[Any]]]]:
    """Give each array of images the free labels that suit it best, the surest pairs first."""
    suited = [
        (_affinity(array.name, name, context), place, number)
        for place, array in enumerate(images)
        for number, (name, values) in enumerate(offers)
        if _fit(array, name, values)
    ]
    suited.sort(key=lambda entry: entry[0], reverse=True)
    chosen: dict[int, int] = {}
    for affinity, place, number in suited:
        if place in chosen or number in chosen.values():
            continue
        rivals = [offers[n] for other, p, n in suited if p == place and other[:-1] == affinity[:-1]]
        siblings = [entry for entry in suited if entry[2] == number]
        if len(rivals) > 1 and len(siblings) == 1:
            choices = {_title(name): describe(list(map(str, values))) for name, values in rivals}
            raise AmbiguityError("Which array holds the labels?", "label_column", choices)
        chosen[place] = number
    return [(images[place], offers[number]) for place, number in sorted(chosen.items())]


def _fit(array: Array, name: str, labels: NDArray[Any]) -> bool:
    shape = array.values.shape
    if len(labels) not in (shape[0], shape[-1]) or array.values.size < LEAST_PIXELS * len(labels):
        return False
    splits = {split_named_in(array.name), split_named_in(name)} - {NO_SPLIT}
    is_counter = is_numbering(_title(name)) and _rank(name) is None
    return len(splits) < 2 and not is_counter


def _affinity(images: str, labels: str, context: Context) -> tuple[float, ...]:
    rank = _rank(labels)
    return (
        _title(labels) == context.options.label_column,
        split_named_in(images) == split_named_in(labels),
        os.path.commonprefix([f"{images}/", f"{labels}/"]).count("/"),  # noqa: RUF071
        -1000 if rank is None else -rank,
        SequenceMatcher(None, _title(images), _title(labels)).ratio(),
    )


def _title(name: str) -> str:
    return name.rpartition("/")[2]


def _rank(name: str) -> int | None:
    return label_rank(_title(name))


def _as_table(array: Array, context: Context) -> Part | None:
    """The array as rows that carry their own labels, if they are one longer than a square."""
    if array.values.ndim != 2 or array.values.shape[1] <= LEAST_PIXELS:
        return None
    if not ((array.values.shape[1] - 1) ** 0.5).is_integer():
        return None
    try:
        found = read_matrix(array, context)
    except AmbiguityError:
        raise
    except InputError:
        return None
    return found if isinstance(found, Part) else None


def _class_per_array(arrays: Sequence[Array], context: Context) -> list[Part]:
    """Arrays such as `train0` to `test9`, or `a.npy` and `b.npy`, whose names are their labels."""
    stems = [re.sub(r"(?<=.)\.\w+$", "", _title(array.name)) for array in arrays]
    names = [
        re.sub(r"(?i)[-_ ]?(train(ing)?|test|t10k|val(id)?)[-_ ]?", "", stem) for stem in stems
    ]
    is_alike = len({array.values.shape[1:] for array in arrays}) == 1
    if len(set(names)) < 2 or not all(names) or not is_alike:
        return []
    context.assume("There are no labels, so each array's name was taken as its class.")
    return [
        Part(array.name, array.values, np.full(len(array.values), name, object))
        for array, name in zip(arrays, names, strict=True)
    ]
