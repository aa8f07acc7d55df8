"""Parquet: a column for each pixel, a column of pixel lists, or a column of encoded images."""

import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import limits
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Array, Finding, Sheet
from ocrsite.ml.readers.formats import register
from ocrsite.ml.readers.pixel_tables import LEAST_PIXELS, Batch, Columns, read_table


@register(lambda file, head: head.startswith(b"PAR1"))
def read_parquet(file: File, context: Context) -> Iterator[Finding]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with file.open() as stream:
        try:
            source = pq.ParquetFile(stream, pre_buffer=False)
            _require_modest_size(source.metadata)
            if len(source.schema_arrow) >= LEAST_PIXELS:
                yield _wide(file, source, context)
            else:
                yield from _narrow(file, source.read())
        except pa.ArrowException as error:
            raise InputError("This Parquet file is damaged or cut short.") from error


def _require_modest_size(metadata: Any) -> None:
    """Go by the footer, since a few bytes can stand for billions of equal values."""
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    limits.require_array_bytes(sum(group.total_byte_size for group in groups))
    limits.require_array_bytes(
        sum(
            group.column(index).num_values for group in groups for index in range(group.num_columns)
        )
    )
    limits.require_rows(metadata.num_rows)


def _wide(file: File, source: Any, context: Context) -> Finding:
    import pyarrow as pa

    schema = source.schema_arrow
    is_number = [pa.types.is_integer(kind) or pa.types.is_floating(kind) for kind in schema.types]
    columns = Columns.of(schema.names, is_number)
    if len(columns.middle) + len(columns.edges) < LEAST_PIXELS:
        raise InputError("This table has neither images nor columns of pixels.")

    def batches() -> Iterator[Batch]:
        for batch in source.iter_batches(batch_size=2**22 // len(schema) + 1):
            pixels = batch.select(columns.middle).to_tensor(null_to_nan=True)
            yield np.asarray(pixels), [_cells(batch.column(place)) for place in columns.others]

    return read_table(file.name, columns, batches(), context)


def _narrow(file: File, table: Any) -> Iterator[Finding]:
    """The first column of images, if there is one, and the other columns as their label table."""
    import pyarrow as pa

    table = table.flatten()
    names = _class_names(table.schema)
    columns = [
        [title, *_cells(column, names.get(title, []))]
        for title, column in zip(table.column_names, table.columns, strict=True)
        if not _is_encoded(column.type) and not pa.types.is_nested(column.type)
    ]
    encoded = next((column for column in table.columns if _is_encoded(column.type)), None)
    lists = next((column for column in table.columns if _is_list(column.type)), None)
    if encoded is not None:
        contents = [content or b"" for content in encoded.to_pylist()]
        paths = [f"{file.name}/{row}.png" for row in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            yield File(path, len(content), io.BytesIO, content)
        columns = [["image", *paths], *(one for one in columns if not one[0].endswith(".path"))]
    elif lists is not None and len(lists):
        yield Array(f"{file.name}/images", _stacked(lists.combine_chunks()))
    if columns:
        yield Sheet(file.name, columns)


def _is_encoded(kind: Any) -> bool:
    return str(kind) in ("binary", "large_binary")


def _is_list(kind: Any) -> bool:
    return str(kind).startswith(("list<", "large_list<", "fixed_size_list<"))


def _stacked(lists: Any) -> np.ndarray:
    shape = [len(lists)]
    while _is_list(lists.type):
        lengths = set(lists.value_lengths().unique().to_pylist())
        if len(lengths) != 1 or None in lengths:
            raise InputError("The images in this table are not all of one size.")
        shape.append(lengths.pop())
        lists = lists.flatten()
    values = lists.to_numpy(zero_copy_only=False)
    if values.dtype.kind not in "biuf":
        raise InputError("The lists in this table do not hold numbers.")
    return values.reshape(shape)


def _cells(column: Any, names: list[str] | None = None) -> list[str]:
    values = column.to_pylist()
    if names:
        # Hugging Face marks an image without a label as -1.
        by_number = dict(enumerate(names))
        return [str(by_number.get(value, "")) for value in values]
    return ["" if value is None else str(value) for value in values]


def _class_names(schema: Any) -> dict[str, list[str]]:
    """The names of each `ClassLabel` column, which Hugging Face keeps in the schema's metadata."""
    try:
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        return {title: list(feature.get("names", [])) for title, feature in features.items()}
    except KeyError, TypeError, ValueError, AttributeError:
        return {}
