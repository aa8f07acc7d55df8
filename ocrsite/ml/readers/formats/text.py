"""Tables as text, with any separator: wide ones hold pixels, narrow ones labels or class names."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import IO

import numpy as np

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import limits
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Array, Finding, Sheet
from ocrsite.ml.readers.formats import is_text, register
from ocrsite.ml.readers.pixel_tables import LEAST_PIXELS, Batch, Columns, read_table
from ocrsite.ml.readers.sheets import interpreted

_SAMPLE_CHARACTERS = 2**18
_BATCH_CHARACTERS = 2**23
_MOST_LINE_CHARACTERS = 2**21
_MOST_SHEET_BYTES = 2**28
_MOST_BAD_LINES = 50
_NUMBER = re.compile(r"\s*[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?\s*")
_FILLING = re.compile(r'[\s,;"|]*')
_NOT_TABLES = frozenset({".json", ".jsonl", ".ipynb", ".md", ".py", ".m", ".html", ".xml", ".svg"})

Lines = list[tuple[int, str]]
"""Lines with their numbers, from 1."""


@dataclass(frozen=True)
class _Dialect:
    """`separator` is a space for any run of blanks, and empty for a table of one column."""

    separator: str
    width: int

    def cells(self, line: str) -> list[str]:
        if self.separator == " " and '"' not in line:
            return line.split()
        if not self.separator:
            return [line]
        return next(csv.reader([line], delimiter=self.separator, skipinitialspace=True), [])


@register(lambda file, head: is_text(head) and file.suffix not in _NOT_TABLES)
def read_text(file: File, context: Context) -> Iterator[Finding]:
    encoding = context.options.encoding or json.detect_encoding(file.read(4))
    with file.open() as stream:
        lines = _lines(io.TextIOWrapper(stream, encoding, errors="backslashreplace"))
        first = _batch(lines, _SAMPLE_CHARACTERS)
        if not first:
            raise InputError("This file is empty.")
        try:
            dialect = _dialect_of([line for _, line in first])
            if dialect.width > LEAST_PIXELS - 1 and (wide := _Wide.of(file, first, dialect)):
                found = read_table(file.name, wide.columns, wide.batches(lines, context), context)
                if wide.bad_lines and isinstance(found, Array):
                    raise InputError("Without its faulty rows, this would not match its labels.")
                yield found
            else:
                yield interpreted(_sheet(file, chain(first, lines), dialect), context)
        except csv.Error as error:
            raise InputError(f"This is not a table: {error}.") from error


def _lines(text: IO[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: text.readline(_MOST_LINE_CHARACTERS), ""), 1):
        if len(line) == _MOST_LINE_CHARACTERS:
            raise InputError(f"Line {number:,} is too long for a row of a table.")
        if not line.isspace():
            yield number, line.rstrip("\n\x1a")


def _batch(lines: Iterator[tuple[int, str]], characters: int) -> Lines:
    batch = []
    for numbered in lines:
        batch.append(numbered)
        if (characters := characters - len(numbered[1])) <= 0:
            break
    return batch


def _dialect_of(lines: list[str]) -> _Dialect:
    """The first separator that cuts most of the text into rows of one width."""
    lines = lines[-50:]
    for separator in "\t;,| ":
        weights = Counter[int]()
        for line in lines:
            weights[len(_Dialect(separator, 0).cells(line))] += len(line) + 1
        width, weight = weights.most_common(1)[0]
        rows = sum(separator in line for line in lines)
        if width > 1 and weight >= 0.5 * weights.total() and rows >= min(2, len(lines)):
            return _Dialect(separator, width)
    return _Dialect("", 1)


def _sheet(file: File, lines: Iterator[tuple[int, str]], dialect: _Dialect) -> Sheet:
    if file.size > _MOST_SHEET_BYTES:
        raise InputError("This text is too long for a table of labels, and holds no pixels.")
    rows = [dialect.cells(line) for _, line in islice(lines, 2 * limits.MOST_FILES)]
    if dialect.separator == " ":
        # In `0 (1).png 0`, only the last space separates.
        extra = (len(row) - dialect.width + 1 for row in rows)
        rows = [
            [" ".join(row[:n]), *row[n:]] if n > 1 else row
            for row, n in zip(rows, extra, strict=True)
        ]
    if dialect.width > 1:
        filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
        # Titles above the table, and empty rows within it, fill fewer cells than a header does.
        start = next((place for place, count in enumerate(filled) if count > 1), 0)
        rows = [
            row[: dialect.width] for row, n in zip(rows[start:], filled[start:], strict=True) if n
        ]
    columns = [list(column) for column in zip_longest(*rows, fillvalue="") if any(column)]
    if not columns:
        raise InputError("This file is empty.")
    return Sheet(file.name, columns)


@dataclass
class _Wide:
    """Reads a table of pixels. `used` are the places of the columns that are not just empty."""

    file: File
    dialect: _Dialect
    columns: Columns
    used: list[int]
    first: Lines
    decimal_point: str
    bad_lines: int = 0
    pixel_type: str = "uint8"
    """Bytes are parsed twice as fast as fractions, so they are assumed until a line fails."""

    @classmethod
    def of(cls, file: File, first: Lines, dialect: _Dialect) -> _Wide | None:
        """None if the rows are not mostly numbers."""
        rows = ((place, dialect.cells(line)) for place, (_, line) in enumerate(first))
        full = (row for row in rows if sum(map(bool, row[1])) > dialect.width / 2)
        sample = list(islice(full, 12))
        header = sample.pop(0)[1] if len(sample) > 1 and _is_header(sample[0][1]) else None
        body = [cells for _, cells in sample if len(cells) == dialect.width]
        filled = [[cell for cell in column if cell.strip()] for column in zip(*body, strict=True)]
        if header:
            header[0] = header[0].removeprefix("#")
            # R leaves the column of row names without a title.
            header = (
                [""] * (len(header) == dialect.width - 1 and bool(filled and filled[-1]))
            ) + header
            header += [""] * dialect.width
        used = [place for place, cells in enumerate(filled) if cells]
        is_number = [_are_numbers(filled[place]) for place in used]
        columns = (
            Columns.of(header and [header[place] for place in used], is_number) if used else None
        )
        if not columns or len(columns.middle) + len(columns.edges) < LEAST_PIXELS:
            return None
        has_commas = any("," in cell for place in columns.middle for cell in filled[used[place]])
        return cls(file, dialect, columns, used, first[sample[0][0] :], "," if has_commas else ".")

    def batches(self, rest: Iterator[tuple[int, str]], context: Context) -> Iterator[Batch]:
        lines = chain(self.first, rest)
        while batch := _batch(lines, _BATCH_CHARACTERS):
            if rows := [row for row in batch if not _FILLING.fullmatch(row[1])]:
                yield from self._parse_or_halve(rows, context)
            context.advance(sum(len(line) for _, line in batch))

    def _parse_or_halve(self, lines: Lines, context: Context) -> Iterator[Batch]:
        """Parse the lines, closing in on any that cannot be parsed and leaving them out."""
        try:
            yield self._parse([line for _, line in lines])
        except ValueError:
            if self.pixel_type == "uint8":
                self.pixel_type = "float32"
                yield from self._parse_or_halve(lines, context)
            elif len(lines) > 1:
                yield from self._parse_or_halve(lines[: len(lines) // 2], context)
                yield from self._parse_or_halve(lines[len(lines) // 2 :], context)
            else:
                self._leave_out(*lines[0], context)

    def _parse(self, lines: list[str]) -> Batch:
        import pyarrow as pa
        from pyarrow import csv as arrow_csv

        if self.dialect.separator == " ":
            lines = [_single_spaced(line) for line in lines]
        middle = [str(self.used[place]) for place in self.columns.middle]
        others = [str(self.used[place]) for place in self.columns.others]
        table = arrow_csv.read_csv(
            pa.py_buffer("\n".join([*lines, ""]).encode()),
            arrow_csv.ReadOptions(
                column_names=list(map(str, range(self.dialect.width))),
                block_size=_BATCH_CHARACTERS // 2 + _MOST_LINE_CHARACTERS // 4,
            ),
            arrow_csv.ParseOptions(delimiter=self.dialect.separator),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(middle, self.pixel_type)
                | dict.fromkeys(others, pa.string()),
                include_columns=middle + others,
                null_values=[],
                decimal_point=self.decimal_point,
            ),
        )
        pixels = table.select(middle).combine_chunks().to_batches()[0].to_tensor()
        return np.asarray(pixels), [table[name].to_pylist() for name in others]

    def _leave_out(self, number: int, line: str, context: Context) -> None:
        cells = self.dialect.cells(line)
        if len(cells) == self.dialect.width:
            pixels = (cells[self.used[place]] for place in self.columns.middle)
            wrong = next((cell for cell in pixels if not _NUMBER.fullmatch(cell)), line)
            reason = f"“{wrong[:20]}” is not a number." if wrong else "A pixel is missing."
        else:
            reason = f"It has {len(cells):,} values, and the other rows {self.dialect.width:,}."
        self.bad_lines += 1
        if self.bad_lines > _MOST_BAD_LINES:
            raise InputError(f"Over {_MOST_BAD_LINES} rows are faulty. Line {number:,}: {reason}")
        context.skip(f"{self.file.name}, line {number}", reason)


def _single_spaced(line: str) -> str:
    return " ".join(line.split()) if "  " in line or "\t" in line else line.strip()


def _are_numbers(cells: list[str]) -> bool:
    return sum(map(bool, map(_NUMBER.fullmatch, cells))) > len(cells) / 2


def _is_header(cells: list[str]) -> bool:
    """Whether a row is mostly words, or counts upwards as pandas' default titles do.

    pandas turns a first row of data into titles such as `0.1`, `0.2`, which count upwards too.
    """
    titles = [cell.strip() for cell in cells if cell.strip()]
    if not _are_numbers(titles):
        return True
    is_numbered = sum(bool(re.fullmatch(r"\d+(\.\d{1,3})?", title)) for title in titles)
    return len(set(titles)) >= len(titles) - 1 and is_numbered >= len(titles) - 2
