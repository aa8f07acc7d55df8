"""Finding the writing in a photo, whatever its script."""

from dataclasses import dataclass

import numpy as np

from ocrsite.ml.arrays import Floats, Pixels
from ocrsite.ml.errors import InputError
from ocrsite.ml.form import Form, fit_character
from ocrsite.ml.images import clutter
from ocrsite.ml.images.ink import SIZES, Layer, layers
from ocrsite.ml.images.pieces import Piece

LEAST_CHANCE = 0.12
"""A mark less likely than this to be writing is not looked at again."""
MOST_PIECES = 3000

_CHARACTER_SIDE_PX = 560
_MOST_CHARACTER_GAP = 0.6


@dataclass(frozen=True, eq=False)
class Writing:
    """The pieces of ink in a photo, in the pixels of a copy of it that has this `shape`."""

    pieces: list[Piece]
    shape: tuple[int, ...]


def find_writing(photo: Pixels, most_side_px: int = SIZES[0][0]) -> Writing:
    """The ink of whichever layer of a grey or RGB photo accounts for the most writing."""
    judged = (_judged(layer) for layer in layers(photo, most_side_px) if len(layer.marks))
    best = max(judged, key=lambda each: each[0], default=None)
    if best is None:
        return Writing([], photo.shape[:2])
    _, layer, chances = best
    return Writing(_pieces(layer, chances), layer.shade.shape)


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
    character = one_character(find_writing(photo, _CHARACTER_SIDE_PX))
    character = character or one_character(find_writing(photo))
    if character is None:
        raise InputError("No character was found in this image.")
    return fit_character(character.image(), Form(height=side_px, width=side_px))


def _belongs(piece: Piece, whole: Piece) -> bool:
    """The smaller a piece is, the nearer it has to be."""
    share = min(piece.side / whole.side, 1)
    return piece.distance(whole) < _MOST_CHARACTER_GAP * share**0.5 * whole.side


def _judged(layer: Layer) -> tuple[float, Layer, Floats]:
    features = clutter.describe(layer)
    chances = clutter.chances(features)
    return float(clutter.weights(features) @ chances**3), layer, chances


def _pieces(layer: Layer, chances: Floats) -> list[Piece]:
    likely = np.flatnonzero(chances > LEAST_CHANCE)[:MOST_PIECES]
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
