"""Tables with an image in each row: which columns are pixels, and which one is the label."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from natsort import natsorted
from numpy.typing import NDArray

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import limits
from ocrsite.ml.readers.buffers import drain
from ocrsite.ml.readers.columns import (
    asked_for,
    from_one_hot,
    is_numbering,
    splits_in,
    tidy_labels,
    titled_as_labels,
)
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.evidence import describe
from ocrsite.ml.readers.findings import Array, Part
from ocrsite.ml.readers.options import AmbiguityError

LEAST_PIXELS = 25
_MOST_ROWS_JUDGED = 5000

Batch = tuple[NDArray[Any], list[list[str]]]
"""Some rows: the `Columns.middle` as a matrix of numbers, and each of `Columns.others` as text."""


@dataclass(frozen=True)
class Columns:
    """`middle` are surely pixels. The `others` may be labels, and so are read as text.

    `edges` are those of the others, at either end of the middle, that may turn out to be pixels.
    """

    titles: list[str]
    middle: list[int]
    edges: list[int]
    others: list[int]

    @classmethod
    def of(cls, header: Sequence[str] | None, is_number: Sequence[bool]) -> Columns:
        """Pixels are numbers, and have like titles: `pixel0`, `pixel1` or `1x1`, `1x2`."""
        titles = [title.strip() for title in header or [""] * len(is_number)]
        kinds = [re.sub(r"[\d.]+", "#", title) for title in titles]
        usual, size = Counter(kinds).most_common(1)[0]
        alike = [kind == usual or size < len(kinds) / 2 for kind in kinds]
        pixels = [place for place, number in enumerate(is_number) if number and alike[place]]
        edges = [] if _is_square(len(pixels)) else [*pixels[:2], *pixels[-1:]]
        middle = pixels[2:-1] if edges else pixels
        if not edges and re.fullmatch(r"[A-Za-z_ ]+#", usual) and size >= len(kinds) / 2:
            # Some tools sort columns as text: pixel1, pixel10, pixel100.
            middle = natsorted(middle, key=titles.__getitem__)
        others = sorted(set(range(len(titles))) - set(middle))
        if header is None:
            titles = ["first", *map(str, range(2, len(titles))), "last"]
        return cls(titles, middle, edges, others)


def read_table(
    name: str, columns: Columns, batches: Iterable[Batch], context: Context
) -> Part | Array:
    """The images with their labels or, if the table has none, alone."""
    pieces: list[NDArray[Any]] = []
    texts: dict[int, list[str]] = {place: [] for place in columns.others}
    size = 0
    for numbers, cells in batches:
        pieces.append(_narrowed(numbers))
        size += pieces[-1].nbytes
        limits.require_array_bytes(size)
        for column, more in zip(texts.values(), cells, strict=True):
            column += tidy_labels(more)
    if not size:
        raise InputError("This table has no rows of pixels.")
    return _Table(name, columns, drain(pieces), texts, context).divided()


def read_matrix(array: Array, context: Context) -> Part | Array:
    """Rows of numbers that are a label and an image each, as in a table saved as one array."""
    columns = Columns.of(None, [True] * array.values.shape[1])
    texts = [array.values[:, place].astype(str).tolist() for place in columns.others]
    middle = array.values[:, columns.middle[0] : columns.middle[-1] + 1]
    return read_table(array.name, columns, [(middle, texts)], context)


def _narrowed(numbers: NDArray[Any]) -> NDArray[Any]:
    with np.errstate(invalid="ignore"):
        small = numbers.astype(np.uint8, order="C", copy=False)
    return small if small is numbers or np.array_equal(small, numbers) else numbers


def _is_square(count: int) -> bool:
    return math.isqrt(count) ** 2 == count


@dataclass(frozen=True, eq=False)
class _Table:
    name: str
    columns: Columns
    middle: NDArray[Any]
    texts: dict[int, list[str]]
    context: Context

    def divided(self) -> Part | Array:
        splits = {place: splits_in(cells) for place, cells in self.texts.items()}
        split = next((found for found in splits.values() if found is not None), None)
        counters = [place for place in self.texts if self._counts_rows(place)]
        places = [place for place in self.texts if splits[place] is None]
        label = self._label_place(places, counters)
        pixels = self._pixels(without=[label, *counters])
        if label is not None:
            return self._sound(Part(self.name, pixels, np.array(self.texts[label], object), split))
        return self._with_one_hot_labels(pixels) or Array(self.name, pixels)

    def _sound(self, part: Part) -> Part:
        """Without the rows that have a word or a gap for a pixel."""
        keep = np.ones(len(part), bool)
        if part.images.dtype.kind == "f":
            keep = ~np.isnan(part.images.min(axis=1))
        for row in np.flatnonzero(~keep)[:_MOST_ROWS_JUDGED]:
            self.context.skip(f"{self.name}, image {row + 1}", "A pixel is not a number.")
        return part.only(keep)

    def _label_place(self, places: list[int], counters: list[int]) -> int | None:
        titles = {self.columns.titles[place]: place for place in places}
        if not titles:
            return None
        title = asked_for(titles, len(self.columns.titles), self.context)
        offers = {title: describe(self.texts[place]) for title, place in titles.items()}
        if title is None:
            named = [title for title in titles if titles[title] not in self.columns.edges]
            title = titled_as_labels(named)
        if title is None:
            likely = self._likely([place for place in places if place not in counters], counters)
            if not likely:
                return None
            choices = {title: offers[title] for title, place in titles.items() if place in likely}
            if len(choices) > 1:
                question = f"Which column of {self.name} holds the labels?"
                raise AmbiguityError(question, "label_column", choices)
            (title,) = choices
            column = f"the {title} column" if title in ("first", "last") else f"column “{title}”"
            self.context.assume(f"The labels were taken from {column}.")
        self.context.chosen["label_column"] = title
        self.context.choices["label_column"] = offers
        return titles[title]

    def _likely(self, places: list[int], counters: list[int]) -> list[int]:
        """The columns that could be labels, and are least like pixels."""
        own = [place for place in places if place not in self.columns.edges]
        own = [place for place in own if not is_numbering(self.columns.titles[place])]
        edges = [place for place in self.columns.edges if place not in counters]
        count = len(self.columns.middle) + len(edges)
        if own or _is_square(count) or from_one_hot(self._after_square(edges)) is not None:
            return [place for place in own if len(set(self.texts[place])) > 1] or own
        # A table that is sorted by class may start with digits and go on to letters.
        if worded := [place for place in (edges[0], edges[-1]) if self._has_words(place)]:
            return worded
        ends = [place for place in {edges[0], edges[-1]} if self._is_whole_numbers(place)]
        unlikeness = {place: self._unlikeness(place) for place in ends}
        least = max(unlikeness.values(), default=0) / 2 if _is_square(count - 1) else 0.4
        return sorted(place for place in ends if unlikeness[place] >= least)

    def _unlikeness(self, place: int) -> float:
        """How often the column differs from the pixel beside it: seldom, for a corner pixel."""
        step = len(self.middle) // _MOST_ROWS_JUDGED + 1
        own = _numbers(self.texts[place][::step])
        beside = self.middle[::step, 0 if place < self.columns.middle[0] else -1]
        typical = np.unique(self.middle[::step][:200])
        # A corner pixel is mostly plain paper; labels are spread evenly, over a range of their own.
        spread = 1 - np.unique(own, return_counts=True)[1].max() / len(own)
        is_foreign = ~np.isin(own, typical) & (len(typical) < 20)
        with np.errstate(invalid="ignore", divide="ignore"):
            likeness = np.nan_to_num(np.corrcoef(own, beside)[0, 1]) if len(own) > 2 else 0
        differs = float((own != beside).mean())
        return float(max(spread, 0.1) * differs * (1 - max(likeness, 0)) + is_foreign.mean())

    def _has_words(self, place: int) -> bool:
        return bool(np.isnan(_numbers(self.texts[place])).mean() > 0.05)

    def _is_whole_numbers(self, place: int) -> bool:
        return not (_numbers(self.texts[place]) % 1 > 0).any()

    def _counts_rows(self, place: int) -> bool:
        """Whether a column is the index that pandas writes before the others."""
        cells = self.texts[place]
        count = len(self.columns.middle) + len(self.columns.edges)
        is_spare = place not in self.columns.edges or _is_square(count - 2) or len(cells) > 100
        return place == 0 and is_spare and len(set(cells)) == len(cells) > 1 and cells[0].isdigit()

    def _pixels(self, without: list[int | None]) -> NDArray[Any]:
        edges = [place for place in self.columns.edges if place not in without]
        pieces = {place: _narrowed(_numbers(self.texts[place]))[:, None] for place in edges}
        pieces[self.columns.middle[0]] = self.middle
        return np.hstack([pieces[place] for place in sorted(pieces)]) if edges else self.middle

    def _after_square(self, edges: list[int]) -> NDArray[Any]:
        """The last columns, beyond the largest square image that the rows have room for."""
        count = len(self.columns.middle) + len(edges)
        spare = count - math.isqrt(count) ** 2
        last = _numbers(self.texts[edges[-1]])[:, None]
        return np.hstack([self.middle[:, self.middle.shape[1] - spare + 1 :], last])

    def _with_one_hot_labels(self, pixels: NDArray[Any]) -> Part | None:
        square = math.isqrt(pixels.shape[1]) ** 2
        labels = from_one_hot(pixels[:, square:]) if square < pixels.shape[1] else None
        if labels is None:
            return None
        spare = pixels.shape[1] - square
        self.context.assume(f"The last {spare} columns were read as one-hot labels.")
        return Part(self.name, pixels[:, :square], labels)


def _numbers(cells: list[str]) -> NDArray[np.float32]:
    """NaN stands for a cell that is no number."""
    values = dict.fromkeys(cells, math.nan)
    for cell in values:
        with suppress(ValueError):
            number = float(cell.replace(",", "."))
            values[cell] = number if abs(number) < 1e30 else math.nan
    return np.array([values[cell] for cell in cells], np.float32)
