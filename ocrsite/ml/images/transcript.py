"""What a model made of a photo."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ocrsite.ml.arrays import Floats, Pixels
from ocrsite.ml.errors import InputError

Box = tuple[float, float, float, float]
"""Left, top, width and height, as shares of the photo's width and height."""

WHOLE: Box = (0, 0, 1, 1)
SURE = 0.9
"""The least confidence of an answer that is marked sure."""


@dataclass(frozen=True, eq=False)
class Character:
    """`seen` is the image that the model was given, and `ink` the character as it was found.

    `confidence` is the model's own, lowered by any doubt that this is one character at all.
    """

    label: str
    confidence: float
    probabilities: Floats
    box: Box
    seen: Pixels
    ink: Pixels

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE


@dataclass(frozen=True, eq=False)
class Transcript:
    """Characters by line. Their `probabilities` are of these `classes`."""

    lines: list[list[Character]]
    classes: tuple[str, ...]

    @property
    def characters(self) -> list[Character]:
        return [character for line in self.lines for character in line]

    @property
    def separator(self) -> str:
        """A space if labels are words, such as "alpha", that would otherwise run together."""
        labels = [*self.classes, *(character.label for character in self.characters)]
        return " " if max(map(len, labels)) > 1 else ""

    @property
    def text(self) -> str:
        between = self.separator
        return "\n".join(between.join(each.label for each in line) for line in self.lines)

    @property
    def confidence(self) -> float:
        """That of the most doubtful character, or 0 if nothing was found."""
        return min((character.confidence for character in self.characters), default=0.0)

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    def inks(self, places: Iterable[int]) -> list[Pixels]:
        """The ink of the characters at these places in the text, of which there must be some."""
        characters = self.characters
        if not (inks := [characters[place].ink for place in places]):
            raise InputError("There are no characters to add. Give at least one a label.")
        return inks

    def top_classes(self, character: Character, count: int = 5) -> list[tuple[str, float]]:
        likeliest = np.argsort(-character.probabilities, kind="stable")[:count]
        return [(self.classes[at], float(character.probabilities[at])) for at in likeliest]
