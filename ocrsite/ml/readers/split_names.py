"""Telling from a name, such as `x_test`, `t10k-images` or `Train/7/1.png`, which split it is."""

import re
from functools import lru_cache

from ocrsite.ml.dataset import Split

NO_SPLIT = -1

_UCI_SUFFIXES = {".tra": Split.TRAIN, ".tes": Split.TEST}
_WORDS = re.compile(r"t10k|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SPLIT_WORDS = {
    split: re.compile(rf"[xy]?(?:{names})(?:set|data|ims|imgs?|images?|labels?|[xy])?s?")
    for split, names in {
        Split.TRAIN: "train|training|trn",
        Split.VALIDATION: "val|valid|validation|dev",
        Split.TEST: "test|testing|tst|t10k|eval",
    }.items()
}


def words(name: str) -> list[str]:
    """`csvTrainImages_60k` gives csv, train, images, k."""
    return [word.lower() for word in _WORDS.findall(name)]


def split_of_word(word: str) -> Split | None:
    return next((split for split, form in _SPLIT_WORDS.items() if form.fullmatch(word)), None)


@lru_cache(maxsize=4096)
def split_named_in(path: str) -> int:
    """The `Split` named by the innermost part of the path that names just one, or `NO_SPLIT`."""
    for name in reversed(path.split("/")):
        if name[-4:] in _UCI_SUFFIXES:
            return _UCI_SUFFIXES[name[-4:]]
        named = {split for word in words(name) if (split := split_of_word(word)) is not None}
        if len(named) == 1:
            return named.pop()
    return NO_SPLIT
