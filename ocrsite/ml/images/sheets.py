"""Labelling a photographed sheet by its typed text, also in a script that no model knows yet."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.dataset import Dataset, Split, image_hashes
from ocrsite.ml.editing.edits import class_name
from ocrsite.ml.editing.wording import counted
from ocrsite.ml.errors import InputError
from ocrsite.ml.form import Form, fit_character
from ocrsite.ml.images.lines import in_lines
from ocrsite.ml.images.photos import Photo
from ocrsite.ml.images.pieces import Piece
from ocrsite.ml.images.reader import Reader
from ocrsite.ml.images.segmentation import segment
from ocrsite.ml.images.transcript import Transcript
from ocrsite.ml.readers.assembly import TEST_SHARE
from ocrsite.ml.readers.class_names import in_class_order, tidy_name
from ocrsite.ml.splits import set_aside

if TYPE_CHECKING:
    from ocrsite.ml.model import TrainedModel

Line = list[tuple[Piece, str]]

_ANY_SCRIPT = Form(height=32, width=32, most_aspect=2.4)
_CLEAR_GAP = 1.6


def label_sheet(photo: Photo, text: str, model: TrainedModel) -> Transcript:
    """The sheet's characters under the labels of `text`, which has a line for each of its own.

    Labels that are words need spaces between them. A lone label stands for its whole line or, if
    it is all the text, for the whole sheet. Raise `InputError` where the counts disagree.
    """
    typed = [words for line in text.splitlines() if (words := list(map(tidy_name, _words(line))))]
    reader, known = Reader(model, photo.writing), set(model.classes)
    # A model helps to divide a script that it knows, and cuts up the wide letters of any other.
    if all(word in known or known >= set(word) for words in typed for word in words):
        found = reader.lines()
    else:
        found = in_lines(segment(photo.writing.pieces, lambda all_: [1] * len(all_), _ANY_SCRIPT))
    if len(typed) == 1 and _is_lone(typed[0], known) and found:
        typed *= len(found)
    if len(typed) != len(found):
        raise InputError(
            f"The text has {counted(len(typed), 'line')}, but the photo has {len(found):,}. "
            f"Type a line for each, or crop the photo."
        )
    lines = [
        _matched(pieces, words, known, number)
        for number, (pieces, words) in enumerate(zip(found, typed, strict=True), 1)
    ]
    reader.confidences([piece for line in lines for piece, _ in line])
    return Transcript(
        [
            [replace(reader.character(piece), label=label, confidence=1) for piece, label in line]
            for line in lines
        ],
        model.classes,
    )


def as_dataset(inks: Sequence[Pixels], names: Sequence[str]) -> Dataset:
    """Characters from a photo as a dataset of their own, split as an imported one would be."""
    names = [class_name(name) for name in names]
    classes = tuple(in_class_order(set(names)))
    if len(classes) < 2:
        raise InputError("A new dataset needs characters of at least two classes.")
    images = np.stack([fit_character(ink, _ANY_SCRIPT) for ink in inks])
    labels = np.array([classes.index(name) for name in names])
    is_test = set_aside(labels, image_hashes(images), TEST_SHARE)
    split = np.where(is_test, Split.TEST, Split.TRAIN).astype(np.uint8)
    return Dataset(images, labels, split, classes)


def _words(line: str) -> list[str]:
    """Pasted text can hold marks of direction and the like, which would count but not show."""
    return "".join(sign for sign in line if unicodedata.category(sign) != "Cf").split()


def _letters(words: list[str]) -> list[str]:
    """An accent or a vowel sign stays with the letter before it."""
    letters: list[str] = []
    for sign in "".join(words):
        if letters and unicodedata.category(sign).startswith("M"):
            letters[-1] += sign
        else:
            letters.append(sign)
    return letters


def _is_lone(words: list[str], known: Collection[str]) -> bool:
    return len(words) == 1 and (words[0] in known or len(_letters(words)) == 1)


def _matched(pieces: list[Piece], words: list[str], known: Collection[str], number: int) -> Line:
    if _is_lone(words, known):
        return [(piece, words[0]) for piece in pieces]
    letters = _letters(words)
    labels = words if 1 < len(words) <= len(pieces) < len(letters) else letters
    characters = _grouped(pieces, len(labels)) if len(pieces) > len(labels) else pieces
    if len(characters) != len(labels):
        raise InputError(
            f"Line {number} of the text has {counted(len(labels), 'character')}, but "
            f"{len(pieces):,} were found on it. Check the text, or crop the photo."
        )
    return list(zip(characters, labels, strict=True))


def _grouped(pieces: list[Piece], count: int) -> list[Piece]:
    """A line as that many characters, some in parts like ы or 川, if its gaps leave no doubt."""
    gaps = np.array([left.distance(right) + 1 for left, right in pairwise(pieces)])
    widest = np.argsort(-gaps)
    if gaps[widest[count - 2]] < _CLEAR_GAP * gaps[widest[count - 1]]:
        return pieces
    starts = [0, *sorted((widest[: count - 1] + 1).tolist()), len(pieces)]
    groups = [Piece.union(pieces[start:end]) for start, end in pairwise(starts)]
    too_wide = any(group.width > _ANY_SCRIPT.most_aspect * group.height for group in groups)
    return pieces if too_wide else groups
