"""Finding the column that holds the labels, and tidying what is in it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.split_names import NO_SPLIT, split_of_word, words

# The earlier a word, the surer it is that its column holds the classes, under their best names.
_LABEL_WORDS = (
    *("label", "labels", "character", "char", "letter", "digit", "symbol", "class", "classes"),
    *("target", "targets", "category", "y", "gnd", "gt", "truth", "text", "lbl", "lab", "tag"),
)
_NUMBERING_WORDS = {"id", "idx", "index", "no", "unnamed", "source"}
_WHOLE_NUMBER = re.compile(r"[-+]?\d{1,15}[.,]0*|[-+]?\d(?:[.,]\d*)?[eE][-+]?0?\d")


class NoSuchColumnError(InputError):
    def __init__(self, wanted: str, titles: Sequence[str]) -> None:
        super().__init__(f"There is no label column “{wanted}”. There are: {', '.join(titles)}.")


def label_rank(title: str) -> int | None:
    """How surely a column or an array of this name holds labels: 0 is surest, None not at all."""
    own = words(title)
    own += [word[0] for word in own if word[0] == "y" and split_of_word(word) is not None]
    own += [word[-1] for word in own if word[-1] == "y" and split_of_word(word) is not None]
    ranks = [rank for rank, word in enumerate(_LABEL_WORDS) if word in own]
    return min(ranks) + len(_LABEL_WORDS) * is_numbering(title) if ranks else None


def is_numbering(title: str) -> bool:
    """Whether a column of this name counts the rows, or the classes."""
    return not title.strip() or bool(_NUMBERING_WORDS & set(words(title)))


def titled_as_labels(titles: Sequence[str]) -> str | None:
    """The title that most surely announces labels."""
    ranks = {title: rank for title in titles if (rank := label_rank(title)) is not None}
    return min(ranks, key=ranks.__getitem__, default=None)


def asked_for(places: Mapping[str, int], count: int, context: Context) -> str | None:
    """The title of the column that the user chose: by title, by number from 1, first or last."""
    wanted = context.options.label_column
    if not wanted:
        return None
    for title in sorted(places, key=lambda title: title != wanted):
        if title.casefold() == wanted.strip().casefold():
            return title
    # A column of 0 is somebody counting from 0.
    number = max(1, int(wanted)) if wanted.isdecimal() else {"first": 1, "last": count}.get(wanted)
    for title, place in places.items():
        if place + 1 == number:
            return title
    raise NoSuchColumnError(wanted, list(places))


def tidy_labels(cells: Sequence[str]) -> list[str]:
    """Text stays as it is typed, so `01` and `NA` survive; only `6.000` becomes `6`."""
    tidy = {cell: cell.strip() for cell in set(cells)}
    for cell, text in tidy.items():
        if _WHOLE_NUMBER.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
            tidy[cell] = str(int(number))
    return [tidy[cell] for cell in cells]


def splits_in(cells: Sequence[str]) -> NDArray[np.int8] | None:
    """Each row's split, if the column holds nothing but words such as `train` and `test`."""
    splits = {cell: split_of_word(cell.strip().lower()) for cell in set(cells) if cell.strip()}
    if not splits or None in splits.values():
        return None
    return np.array([splits.get(cell, NO_SPLIT) for cell in cells], np.int8)


def from_one_hot(values: NDArray[Any]) -> NDArray[np.int64] | None:
    """Labels from rows (N, C) that each have one 1 among zeros, or among -1s."""
    is_on = values == 1
    is_one_hot = (is_on.sum(axis=1) == 1).all() and (is_on | (values == 0) | (values == -1)).all()
    return is_on.argmax(axis=1) if is_one_hot and values.shape[1] > 1 else None
