"""Patterns that say where in its path a file has its label.

`{label}` is any text, `{number}` a run of digits and `{character}` one character. Around it, `*`
is any text within a name, `?` one character and `#` a run of digits. A pattern is matched against
the end of the path, less its suffix. A regular expression with a group also serves.
"""

import re
from collections.abc import Sequence

from ocrsite.ml.errors import InputError

_PIECES = {
    "{label}": "(?P<label>[^/]+?)",
    "{number}": r"(?P<label>\d+)",
    "{character}": "(?P<label>[^/])",
    "*": "[^/]*?",
    "?": "[^/]",
    "#": r"\d+",
}
_PLACEHOLDER = re.compile(r"\{(?:label|number|character)\}")
_GROUP = re.compile(r"(?<!\\)\((?:\?P<\w+>|(?!\?))")


def marks_a_label(pattern: str) -> bool:
    return len(_PLACEHOLDER.findall(pattern)) == 1 or bool(_GROUP.search(pattern))


def labels_by_pattern(pattern: str, paths: Sequence[str]) -> list[str]:
    """The label in each path, or an empty string."""
    if _PLACEHOLDER.search(pattern) and pattern.count("*") + pattern.count("#") <= 3:
        match = re.compile(_expression(pattern)).search
        depth = pattern.count("/") + 1
        ends = (_stem("/".join(path.rsplit("/", depth)[-depth:])[-255:]) for path in paths)
        return [found["label"] if (found := match(end)) else "" for end in ends]
    return _labels_in_linear_time(pattern, paths)


def _labels_in_linear_time(pattern: str, paths: Sequence[str]) -> list[str]:
    """Arrow matches with RE2, which no pattern can send into a long search."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if _PLACEHOLDER.search(pattern):
        expression, texts = _expression(pattern), [_stem(path) for path in paths]
    else:
        before, after = _GROUP.split(pattern, maxsplit=1)
        expression = f"{before}(?P<label>{_GROUP.sub('(?:', after)}"
        texts = [path if "/" in pattern else path.rpartition("/")[2] for path in paths]
    try:
        found = pc.extract_regex(pa.array(texts), expression)
    except pa.ArrowInvalid as error:
        raise InputError(f"The label pattern cannot be used: {error}.") from error
    return pc.struct_field(found, "label").fill_null("").to_pylist()


def _expression(pattern: str) -> str:
    pattern = re.sub(r"\.(?:png|jpe?g|bmp|tiff?|gif|webp|p[bgp]m|\*)$", "", pattern, flags=re.I)
    # `{label}_*` also fits a file that is called by its label alone.
    head, tail = re.split(r"(?:(?<=\})(?=[-_. ][*#]$)|$)", pattern, maxsplit=1)
    pieces = _PIECES | ({"*": "[^/]*"} if pattern.endswith("{label}") else {})

    def translate(text: str) -> str:
        parts = re.findall(rf"{_PLACEHOLDER.pattern}|.", text, re.DOTALL)
        return "".join(pieces.get(part) or re.escape(part) for part in parts)

    return f"(?:^|/){translate(head)}(?:{translate(tail)})?$"


def _stem(path: str) -> str:
    stem, dot, suffix = path.rpartition(".")
    return stem if dot and "/" not in suffix else path
