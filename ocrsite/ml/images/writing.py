"""Finding the writing in a photo, whatever its script."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from ocrsite.ml.arrays import Floats, Pixels
from ocrsite.ml.errors import InputError
from ocrsite.ml.form import Form, fit_character
from ocrsite.ml.images import clutter
from ocrsite.ml.images.ink import Layer, views
from ocrsite.ml.images.pieces import Piece

LEAST_CHANCE = 0.12
"""A mark less likely than this to be writing is not looked at again."""

_SETTLED = 0.95
_CLEAR_LEAD = 0.25
_FINER_BY = 1.05
_LEAST_INK_KEPT = 0.5
_MOST_CHARACTER_GAP = 0.6
_LEAST_HIGHLIGHT = 180
_MOST_GAIN = 4
_BLACK = 24
_MOST_CREASE_CONTRAST = 70


@dataclass(frozen=True, eq=False)
class Writing:
    """The pieces of ink in a photo, in the pixels of a copy of it that has this `shape`."""

    pieces: list[Piece]
    shape: tuple[int, ...]
    contrast: int = 0
    """That of the strongest ink, from 0 to 255."""

    @cached_property
    def may_be_creases(self) -> bool:
        """Whether it is all faint, straight lines, which folds are as much as ones."""
        lengths = (piece.length for piece in self.pieces if piece.chance > 0.5)
        return self.contrast < _MOST_CREASE_CONTRAST and max(lengths, default=0) < 1.7


@dataclass(frozen=True, eq=False)
class _Guess:
    """A layer, with the chance of each of its marks and how much of the photo each accounts for."""

    layer: Layer
    chances: Floats
    weights: Floats

    @classmethod
    def of(cls, layer: Layer) -> Self:
        features = clutter.describe(layer)
        return cls(layer, clutter.chances(features), clutter.weights(features))

    @cached_property
    def certainty(self) -> float:
        """The usual chance of the marks that would be read."""
        belief = self.weights * self.chances
        return float(belief @ self.chances / (belief.sum() + 1e-9))

    @cached_property
    def score(self) -> float:
        return float(self.weights @ self.chances**3)

    @cached_property
    def ink(self) -> float:
        """How much its writing darkens the photo, which is about the same at any size."""
        where, which = self.layer.marks.pixels
        contrast = self.layer.contrast
        return float(contrast.ravel()[where] @ self.chances[which] / contrast.size)

    def improves_on(self, coarser: _Guess) -> bool:
        # A kernel narrower than the strokes finds only their ragged rims, which are long.
        is_hollow = _is_settled(coarser) and self.ink < _LEAST_INK_KEPT * coarser.ink
        return self.score > _FINER_BY * coarser.score and not is_hollow


def find_writing(photo: Pixels) -> Writing:
    """The ink of whichever layer of a grey or RGB photo accounts for the most writing."""
    best = None
    scores = {False: 0.0, True: 0.0}
    for view in views(_exposed(photo)):
        # Large views are slow, so they are spared a polarity that has fallen far behind.
        lead = _CLEAR_LEAD * max(scores.values()) if view.is_large and _is_settled(best) else 0
        polarities = [light for light, score in scores.items() if score >= lead]
        guesses = [_Guess.of(layer) for light in polarities for layer in view.layers(light)]
        for guess in guesses:
            scores[guess.layer.light_ink] = max(scores[guess.layer.light_ink], guess.score)
        finer = max(guesses, key=lambda guess: guess.score, default=None)
        if finer and (best is None or finer.improves_on(best)):
            best = finer
        elif lead:
            break
    if best is None:
        return Writing([], photo.shape[:2])
    layer = best.layer
    where, which = layer.marks.pixels
    strongest = layer.contrast.ravel()[where[best.chances[which] > 0.5]].max(initial=0)
    return Writing(_pieces(layer, best.chances), layer.shade.shape, int(strongest))


def one_character(writing: Writing) -> Piece | None:
    """The most prominent piece with all that is near it, for a photo of one character."""
    if not writing.pieces:
        return None
    whole, *rest = sorted(writing.pieces, key=lambda piece: -(piece.chance**2) * piece.side)
    rest = [piece for piece in rest[:40] if piece.chance > 0.4 * whole.chance]
    while near := [piece for piece in rest if _belongs(piece, whole)]:
        whole, rest = Piece.union([whole, *near]), [piece for piece in rest if piece not in near]
    return whole


def clean_character(photo: Pixels, side_px: int = 32) -> Pixels:
    """A photo of one character as a dataset holds it: bright on black, cropped and centred."""
    character = one_character(find_writing(photo))
    if character is None:
        raise InputError("No character was found in this image.")
    return fit_character(character.image(), Form(height=side_px, width=side_px))


def _exposed(photo: Pixels) -> Pixels:
    """The photo brightened if it is underexposed, and as a negative if it is drawn on black.

    Contrast is a share of the light, so beside black the faintest fringe would count as ink.
    """
    if (gain := min(_LEAST_HIGHLIGHT / (int(photo.max()) + 1), _MOST_GAIN)) > 1:
        photo = cv2.convertScaleAbs(photo, alpha=gain)
    step = max(1, len(photo) // 50)
    return ~photo if np.quantile(photo[::step, ::step], 0.6) < _BLACK else photo


def _is_settled(best: _Guess | None) -> bool:
    return best is not None and best.certainty > _SETTLED


def _belongs(piece: Piece, whole: Piece) -> bool:
    """The smaller a piece is, the nearer it has to be."""
    share = min(piece.side / whole.side, 1)
    return piece.distance(whole) < _MOST_CHARACTER_GAP * share**0.5 * whole.side


def _pieces(layer: Layer, chances: Floats) -> list[Piece]:
    likely = np.flatnonzero(chances > LEAST_CHANCE)
    where, which = layer.marks.pixels
    kept = np.flatnonzero(np.isin(which, likely))
    where = where[kept[np.argsort(which[kept], kind="stable")]]
    points = np.stack(np.divmod(where, layer.shade.shape[1])[::-1], axis=1)
    cover = (255.0 * layer.contrast.ravel()[where] / layer.ridge.ravel()[where]).astype(np.uint8)
    ends = np.cumsum(layer.marks.areas[likely])
    parts = zip(
        np.split(points, ends), np.split(cover, ends), chances[likely].tolist(), strict=False
    )
    return [Piece(*part) for part in parts]
