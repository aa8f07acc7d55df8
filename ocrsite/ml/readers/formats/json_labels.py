"""JSON that holds labels or class names, such as Hugging Face's `metadata.jsonl`."""

import json
from collections.abc import Iterator
from typing import Any

from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Manifest, Sheet
from ocrsite.ml.readers.formats import is_text, register

_MOST_BYTES = 2**27


@register(lambda file, head: is_text(head) and file.suffix in (".json", ".jsonl"))
def read_json(file: File, context: Context) -> Iterator[Manifest | Sheet]:
    if file.size > _MOST_BYTES:
        raise InputError(f"This is over the limit of {_MOST_BYTES >> 20} MiB for JSON.")
    content = file.read()
    try:
        if file.suffix == ".jsonl":
            value = [json.loads(line) for line in content.splitlines() if line.strip()]
        else:
            value = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid JSON: {error}.") from error
    match value:
        case {"ocrsite": 1, "classes": [*classes], "folders": [*folders]}:
            yield Manifest(file.name, dict(zip(_cells(folders), _cells(classes), strict=False)))
        case [{**first}, *_] if first and all(isinstance(row, dict) for row in value):
            columns = [_cells([key, *(row.get(key) for row in value)]) for key in list(first)[:50]]
            yield Sheet(file.name, columns)
        case [_, *_]:
            yield Sheet(file.name, [_cells(value)])
        case {**pairs} if pairs:
            yield Sheet(file.name, [_cells(list(pairs)), _cells(list(pairs.values()))])
        case _:
            raise InputError("This holds no labels.")


def _cells(values: list[Any]) -> list[str]:
    texts = (str(value) if isinstance(value, str | int | float) else "" for value in values)
    return [text.encode(errors="replace").decode() for text in texts]
