"""Showing a photo's pieces of ink to a model, and weighing its answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ocrsite.ml.arrays import Floats, Pixels
from ocrsite.ml.form import fit_character
from ocrsite.ml.images.lines import in_lines, slant_deg
from ocrsite.ml.images.pieces import Piece, boxes_of
from ocrsite.ml.images.segmentation import segment
from ocrsite.ml.images.transcript import Character
from ocrsite.ml.images.writing import Writing

if TYPE_CHECKING:
    from ocrsite.ml.model import TrainedModel

_LEAST_SLANT_DEG = 7
_CUT_DOUBT = 0.92
_CREASE_DOUBT = 0.7


@dataclass(eq=False)
class Reader:
    """The model sees pieces a batch at a time, and each only once."""

    model: TrainedModel
    writing: Writing
    upright_deg: float = field(init=False)
    answers: dict[Piece, tuple[Pixels, Floats]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        likely = [piece for piece in self.writing.pieces if piece.chance > 0.5]
        tallest = max((piece.height for piece in likely), default=0)
        main = [piece for piece in likely if piece.height > 0.5 * tallest]
        # A slight slant, or one of a few characters, is the writer's; a steep one is the camera's.
        angle_deg = slant_deg(boxes_of(main)) if len(main) >= 4 else 0
        self.upright_deg = angle_deg if abs(angle_deg) >= _LEAST_SLANT_DEG else 0

    def lines(self) -> list[list[Piece]]:
        """The characters as this model divides the ink, in reading order."""
        return in_lines(segment(self.writing.pieces, self.confidences, self.model.form))

    def confidences(self, pieces: Sequence[Piece]) -> list[float]:
        if new := list(dict.fromkeys(piece for piece in pieces if piece not in self.answers)):
            form = self.model.form
            seen = np.stack([fit_character(piece.image(self.upright_deg), form) for piece in new])
            answers = zip(seen, self.model.probabilities(seen), strict=True)
            self.answers.update(zip(new, answers, strict=True))
        return [float(self.answers[piece][1].max()) for piece in pieces]

    def character(self, piece: Piece) -> Character:
        (confidence,) = self.confidences([piece])
        seen, probabilities = self.answers[piece]
        form = self.model.form
        # A model can be certain of a scribble, which is longer or flatter than what it learned.
        longest, flattest = 1.1 * form.most_length, 1.3 * form.most_aspect
        excess = max(piece.length / longest, piece.width / piece.height / flattest, 1)
        confidence *= min(piece.chance / 0.8, 1) / excess**3
        confidence *= _CREASE_DOUBT if self.writing.may_be_creases else 1
        confidence *= _CUT_DOUBT if piece.is_cut else 1
        height, width = self.writing.shape
        left, top, across, down = piece.box
        box = (left / width, top / height, across / width, down / height)
        label = self.model.classes[probabilities.argmax()]
        return Character(label, confidence, probabilities, box, seen, piece.image(self.upright_deg))
