"""Deciding which of the things found in the files make up the dataset."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ocrsite.ml.dataset import Split
from ocrsite.ml.readers import exports
from ocrsite.ml.readers.class_names import as_sheet
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Array, Finding, Manifest, Part, Sheet
from ocrsite.ml.readers.image_files import NO_CLASS, ImageFiles
from ocrsite.ml.readers.options import AmbiguityError
from ocrsite.ml.readers.pairing import could_be_images, pair
from ocrsite.ml.readers.pixel_arrays import fit_parts, shaped
from ocrsite.ml.readers.sheets import with_sidecars_joined
from ocrsite.ml.readers.split_names import split_named_in, split_of_word, words

# Kaggle's example answers have a row for each test image, and look just like its labels.
_NOT_LABELS = re.compile(r"submission|prediction|benchmark", re.IGNORECASE)


@dataclass(frozen=True)
class Selection:
    """Parts with finished images of one size. An export brings its `classes`, in their order.

    `spare` are the sheets left over, which may yet name the classes.
    """

    parts: list[Part]
    spare: list[Sheet]
    classes: list[str] | None = None


def select(findings: list[Finding], context: Context) -> Selection:
    """Empty `findings`, so that each array is freed when it has been converted."""
    files, arrays, parts = _take(findings, File), _take(findings, Array), _take(findings, Part)
    sheets = with_sidecars_joined(_take(findings, Sheet), files)
    manifests = _take(findings, Manifest)
    if not parts and (export := _export(files, arrays, manifests, context)):
        return Selection([export[0]], sheets, export[1])

    usable = [sheet for sheet in sheets if not _NOT_LABELS.search(sheet.name.rpartition("/")[2])]
    paired, used = pair(arrays, usable, context)
    parts = _one_dataset(_without_copies(_shaped(parts + paired, context), context))
    del paired
    images = ImageFiles(files, usable, context) if files else None
    sheets += _left_over([array for array in arrays if array.name not in used], context)
    arrays.clear()

    # Downloads often hold the same images twice, as a table and as files, or a few figures.
    if images and len(images) > sum(map(len, parts)):
        for part in parts:
            context.skip(part.name, "The image files were read instead.")
        used |= {table.sheet.name for table in images.tables}
        parts = [_transposed_if_asked(images.read(), context)]
    else:
        for file in files:
            context.skip(
                file.name, "The arrays and tables were read instead." if parts else NO_CLASS
            )
        fit_parts(parts, context, as_they_are=False)
    return Selection(parts, [sheet for sheet in sheets if sheet.name not in used])


def _take[Kind](findings: list[Finding], kind: type[Kind]) -> list[Kind]:
    taken: list[Kind] = [found for found in findings if isinstance(found, kind)]
    findings[:] = [found for found in findings if not isinstance(found, kind)]
    return taken


def _export(
    files: list[File], arrays: list[Array], manifests: list[Manifest], context: Context
) -> tuple[Part, list[str]] | None:
    if len(manifests) == 1 and (export := exports.from_folders(manifests[0], files, context)):
        return _transposed_if_asked(export[0], context), export[1]
    if not files and (export := exports.from_arrays(arrays)):
        parts = [export[0]]
        fit_parts(parts, context, as_they_are=True)
        return parts[0], export[1]
    return None


def _transposed_if_asked(part: Part, context: Context) -> Part:
    context.chosen["transpose"] = bool(context.options.transpose)
    if not context.options.transpose:
        return part
    return Part(part.name, part.images.transpose(0, 2, 1), part.labels, part.split, is_fitted=True)


def _shaped(parts: list[Part], context: Context) -> list[Part]:
    result = []
    for part in parts:
        with context.skipping(part.name):
            result += [shaped(part, context)] if part.images.size else []
    return result


def _without_copies(parts: list[Part], context: Context) -> list[Part]:
    """A folder often holds a file both packed and unpacked."""
    kept: dict[tuple[object, ...], Part] = {}
    for part in parts:
        labels = "\n".join(map(str, part.labels[:1000]))
        key = (split_named_in(part.name), len(part), labels, part.images[-1].tobytes())
        first = kept.setdefault(key, part)
        if first is part:
            continue
        if np.array_equal(first.images, part.images):
            context.skip(part.name, f"This is a copy of {first.name}.")
        else:
            kept[(*key, part.name)] = part
    return list(kept.values())


def _one_dataset(parts: list[Part]) -> list[Part]:
    """Ask which is meant if there are several, each with its own split, as in EMNIST's archive."""
    groups = defaultdict(list)
    for part in parts:
        groups[tuple(word for word in words(part.name) if split_of_word(word) is None)].append(part)
    whole = [
        group
        for group in groups.values()
        if {Split.TRAIN, Split.TEST} <= {split_named_in(part.name) for part in group}
    ]
    choices = {_shared_start(group): f"{sum(map(len, group)):,} images" for group in whole}
    # Arrays named train_a, test_a, train_b, test_b are classes, and share no start of their own.
    if len(choices) > 1:
        raise AmbiguityError("There are several datasets here. Which is meant?", "only", choices)
    return parts


def _shared_start(parts: list[Part]) -> str:
    start = os.path.commonprefix([part.name for part in parts])  # noqa: RUF071
    return re.sub(r"(?<=[\W_])[tT]$", "", start)


def _left_over(arrays: list[Array], context: Context) -> list[Sheet]:
    """Note the arrays that were not used, and return those that may name classes."""
    sheets = []
    for array in arrays:
        shape = "×".join(map(str, array.values.shape))
        if sheet := as_sheet(array):
            sheets.append(sheet)
        elif could_be_images(array):
            context.skip(array.name, f"There are no labels to match these images ({shape}).")
        elif array.values.size > 1:
            context.skip(array.name, f"There are no images to match this array ({shape}).")
    return sheets
