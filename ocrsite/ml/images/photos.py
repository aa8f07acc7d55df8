"""Reading a photo with a model: what it says, where, and how sure the model is."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import cv2
import numpy as np

from ocrsite.ml.arrays import Pixels
from ocrsite.ml.form import has_form
from ocrsite.ml.images.decoding import decode
from ocrsite.ml.images.reader import Reader
from ocrsite.ml.images.transcript import WHOLE, Box, Character, Transcript
from ocrsite.ml.images.writing import Writing, find_writing, one_character

if TYPE_CHECKING:
    from ocrsite.ml.model import TrainedModel

_MOST_SIDE_PX = 1500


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

    def read(self, model: TrainedModel, *, single: bool = False) -> Transcript:
        """The text, by lines. With `single`, the ink is taken to be one character."""
        if (image := self._as_trained(model)) is not None:
            (probabilities,) = model.probabilities(image[None])
            label, confidence = model.classes[probabilities.argmax()], float(probabilities.max())
            character = Character(label, confidence, probabilities, WHOLE, image, image)
            return Transcript([[character]], model.classes)
        reader = Reader(model, self.writing)
        if single:
            lines = [[piece]] if (piece := one_character(self.writing)) else []
        else:
            lines = reader.lines()
        return Transcript([list(map(reader.character, line)) for line in lines], model.classes)

    def _as_trained(self, model: TrainedModel) -> Pixels | None:
        """The photo as a dataset would hold it, if it needs no more to be like a training image."""
        if self.pixels.shape[:2] != (model.form.height, model.form.width):
            return None
        grey = (
            self.pixels if self.pixels.ndim == 2 else cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)
        )
        rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
        both = (grey, ~grey) if rim.mean() <= max(grey.mean(), 128) else (~grey, grey)
        return next((image for image in both if has_form(image, model.form)), None)
