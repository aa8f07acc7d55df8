"""Joining the chosen parts into one dataset, with named classes and a split."""

from collections import Counter
from dataclasses import replace
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Integers
from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import limits
from ocrsite.ml.readers.buffers import drain
from ocrsite.ml.readers.class_names import in_class_order, names_in, renamed, tidy_name
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.encodings import require_legible
from ocrsite.ml.readers.findings import Part
from ocrsite.ml.readers.selection import Selection
from ocrsite.ml.readers.split_names import NO_SPLIT, split_named_in
from ocrsite.ml.splits import set_aside

TEST_SHARE = 0.2


def assemble(selection: Selection, context: Context) -> tuple[Dataset, bool]:
    """The dataset, and whether its test split is the data's own. This empties the selection."""
    parts = selection.parts
    parts[:] = [part for one in parts if len(part := _labelled(one, context))]
    parts.sort(key=lambda part: max(split_named_in(part.name), 0))
    limits.require_pixels(sum(map(len, parts)), *(parts[0].images.shape[1:] if parts else (0, 0)))
    labels, classes = _classes(selection, context)
    if not parts:
        raise _nothing_found(context)
    split = np.concatenate([_split_of(part) for part in parts])
    pieces = [part.images for part in parts]
    parts.clear()
    dataset = Dataset(drain(pieces), labels, np.maximum(split, 0).astype(np.uint8), classes)

    is_export = selection.classes is not None
    if context.options.resplit or not (is_export or (split > Split.TRAIN).any()):
        dataset, brought_test_split = with_own_split(dataset), False
    else:
        dataset = dataset if is_export else _with_test_split(dataset, split, context)
        brought_test_split = bool((dataset.split == Split.TEST).any())
    dataset = renamed(dataset, context.options.class_names)
    return dataset, brought_test_split


def with_own_split(dataset: Dataset) -> Dataset:
    """A fifth of each class as the test split, with identical images on one side."""
    is_test = set_aside(dataset.labels, dataset.hashes, TEST_SHARE)
    return replace(dataset, split=np.where(is_test, Split.TEST, Split.TRAIN).astype(np.uint8))


def _labelled(part: Part, context: Context) -> Part:
    if part.labels.dtype != object or (keep := part.labels != "").all():
        return part
    context.skip(part.name, f"{(~keep).sum():,} of its images have no label.")
    return part.only(keep)


def _split_of(part: Part) -> NDArray[np.int8]:
    if part.split is None:
        return np.full(len(part), split_named_in(part.name), np.int8)
    return part.split


def _classes(selection: Selection, context: Context) -> tuple[Integers, tuple[str, ...]]:
    """Classes are matched by name across the parts, so a class that one lacks shifts nothing."""
    cells = [part.labels.tolist() for part in selection.parts]
    found = {cell: str(cell) for column in cells for cell in set(column)}
    labels = list(dict.fromkeys([*(selection.classes or []), *found.values()]))
    if len(labels) > limits.MOST_CLASSES:
        raise limits.LimitError(
            f"The labels give {len(labels):,} classes, over the limit of {limits.MOST_CLASSES:,}. "
            f"Check which column or part of the file name holds the label."
        )
    read = _names(labels, selection, context)
    require_legible(read.values())
    names = {label: tidy_name(name) or "�" for label, name in read.items()}
    classes = list(dict.fromkeys(names.values()))
    if classes != selection.classes:
        classes = in_class_order(classes)
    number_of = {name: number for number, name in enumerate(classes)}
    numbers = {cell: number_of[names[label]] for cell, label in found.items()}
    flat = [numbers[cell] for column in cells for cell in column]
    return np.array(flat, np.int64), tuple(classes)


def _names(labels: list[str], selection: Selection, context: Context) -> dict[str, str]:
    """What the data calls each label. Sheets that serve no purpose are noted as skipped."""
    names = None
    is_open = bool(labels) and selection.classes is None
    # A list that is just long enough is the one meant for these labels.
    for sheet in sorted(selection.spare, key=len):
        if is_open and names is None and (names := names_in(sheet, labels)):
            context.assume(f"The classes were named from {sheet.name}.")
        else:
            context.skip(sheet.name, "This holds neither pixels nor labels that match any image.")
    letters = {str(number): letter for number, letter in enumerate(ascii_uppercase, 1)}
    is_emnist = any("emnist-letters" in part.name.lower() for part in selection.parts)
    if names is None and is_emnist and letters.keys() >= set(labels):
        context.assume("EMNIST's letters 1 to 26 were named A to Z.")
        names = letters
    return {label: names[label] if names else label for label in labels}


def _with_test_split(dataset: Dataset, split: NDArray[np.int8], context: Context) -> Dataset:
    if (split == NO_SPLIT).any():
        context.assume(f"{(split == NO_SPLIT).sum():,} images of no named split are for training.")
    if (split == Split.TEST).any():
        return dataset
    context.assume("There is no test split, so the validation images serve as one.")
    is_test = split == Split.VALIDATION
    return replace(dataset, split=np.where(is_test, Split.TEST, Split.TRAIN).astype(np.uint8))


def _nothing_found(context: Context) -> InputError:
    """Name the commonest reason for which files were skipped."""
    if not context.skipped:
        only = context.options.only
        return InputError(
            f"No file has “{only}” in its path." if only else "There are no files in this."
        )
    reason, count = Counter(item.reason for item in context.skipped).most_common(1)[0]
    file = next(item.file for item in context.skipped if item.reason == reason)
    more = f" and {count - 1:,} more" if count > 1 else ""
    return InputError(f"No labelled images were found. {file}{more}: {reason}")
