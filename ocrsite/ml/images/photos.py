"""Reading a photo with a model: what it says, where, and how sure the model is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

import cv2
import numpy as np

from ocrsite.ml.arrays import Floats, Pixels
from ocrsite.ml.form import fit_character, has_form
from ocrsite.ml.images.decoding import decode
from ocrsite.ml.images.lines import group_lines, slant_deg
from ocrsite.ml.images.pieces import Piece, boxes_of
from ocrsite.ml.images.segmentation import segment
from ocrsite.ml.images.writing import Writing, find_writing, one_character

if TYPE_CHECKING:
    from ocrsite.ml.model import TrainedModel

Box = tuple[float, float, float, float]
"""Left, top, width and height, as shares of the photo's width and height."""

SURE = 0.9
"""The least confidence of an answer that is marked sure."""
WHOLE: Box = (0, 0, 1, 1)

_MOST_SIDE_PX = 1500
_LEAST_SLANT_DEG = 7
_CUT_DOUBT = 0.92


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
    lines: list[list[Character]]

    @property
    def characters(self) -> list[Character]:
        return [character for line in self.lines for character in line]

    @property
    def text(self) -> str:
        return "\n".join("".join(character.label for character in line) for line in self.lines)

    @property
    def confidence(self) -> float:
        """That of the most doubtful character, or 0 if nothing was found."""
        return min((character.confidence for character in self.characters), default=0.0)

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE


@dataclass(frozen=True, eq=False)
class Photo:
    """Grey or RGB pixels. Their ink is found once, however many models read it."""

    pixels: Pixels

    @classmethod
    def open(cls, content: bytes, *, quarter_turns: int = 0, crop: Box = WHOLE) -> Self:
        """An image file, turned clockwise and then cropped. A crop is decoded in more detail."""
        most_side_px = round(_MOST_SIDE_PX / max(*crop[2:], 0.25))
        pixels = np.rot90(decode(content, most_side_px=most_side_px), -quarter_turns)
        size = np.array(pixels.shape[1::-1])
        left, top = np.minimum(np.rint(crop[:2] * size), size - 1).astype(int)
        width, height = np.maximum(np.rint(crop[2:] * size), 1).astype(int)
        return cls(np.ascontiguousarray(pixels[top : top + height, left : left + width]))

    @cached_property
    def writing(self) -> Writing:
        return find_writing(self.pixels)

    def read(self, model: "TrainedModel", *, single: bool = False) -> Transcript:
        """The text, by lines. With `single`, the ink is taken to be one character."""
        if (image := self._as_trained(model)) is not None:
            (probabilities,) = model.probabilities(image[None])
            label, confidence = model.classes[probabilities.argmax()], float(probabilities.max())
            return Transcript([[Character(label, confidence, probabilities, WHOLE, image, image)]])
        reader = _Reader(model, self.writing.shape)
        if single:
            piece = one_character(self.writing)
            return Transcript([[reader.character(piece, was_cut=False)]] if piece else [])
        return reader.transcript(self.writing.pieces)

    def _as_trained(self, model: "TrainedModel") -> Pixels | None:
        """The photo as a dataset would hold it, if it needs no more to be like a training image."""
        if self.pixels.shape[:2] != (model.form.height, model.form.width):
            return None
        grey = (
            self.pixels if self.pixels.ndim == 2 else cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)
        )
        rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
        both = (grey, ~grey) if rim.mean() <= max(grey.mean(), 128) else (~grey, grey)
        return next((image for image in both if has_form(image, model.form)), None)


@dataclass(eq=False)
class _Reader:
    """Shows pieces to a model, a batch at a time and each only once."""

    model: "TrainedModel"
    shape: tuple[int, ...]
    upright_deg: float = 0
    answers: dict[Piece, tuple[Pixels, Floats]] = field(default_factory=dict)

    def transcript(self, pieces: list[Piece]) -> Transcript:
        tallest = max((piece.height for piece in pieces if piece.chance > 0.5), default=0)
        main = [piece for piece in pieces if piece.chance > 0.5 and piece.height > 0.5 * tallest]
        # A slight slant, or one of two characters, is the writer's; a steep one is the camera's.
        if len(main) >= 4 and abs(angle_deg := slant_deg(boxes_of(main))) >= _LEAST_SLANT_DEG:
            self.upright_deg = angle_deg
        found = segment(pieces, self.confidences, self.model.form)
        if not found:
            return Transcript([])
        boxes = boxes_of([piece for piece, _ in found])
        lines = group_lines(boxes, slant_deg(boxes))
        return Transcript([[self.character(*found[index]) for index in line] for line in lines])

    def confidences(self, pieces: Sequence[Piece]) -> list[float]:
        if new := list(dict.fromkeys(piece for piece in pieces if piece not in self.answers)):
            form = self.model.form
            seen = np.stack([fit_character(piece.image(self.upright_deg), form) for piece in new])
            self.answers.update(
                zip(new, zip(seen, self.model.probabilities(seen), strict=True), strict=True)
            )
        return [float(self.answers[piece][1].max()) for piece in pieces]

    def character(self, piece: Piece, was_cut: bool) -> Character:
        (confidence,) = self.confidences([piece])
        seen, probabilities = self.answers[piece]
        form = self.model.form
        # A model can be certain of a scribble, which is longer or flatter than what it learned.
        excess = max(piece.length / form.most_length, piece.width / piece.height / form.most_aspect)
        confidence *= min(1.3 / excess, 1) ** 3 * min(piece.chance / 0.8, 1)
        confidence *= _CUT_DOUBT if was_cut else 1
        height, width = self.shape
        left, top, across, down = piece.box
        box = (left / width, top / height, across / width, down / height)
        label = self.model.classes[probabilities.argmax()]
        return Character(label, confidence, probabilities, box, seen, piece.image(self.upright_deg))
