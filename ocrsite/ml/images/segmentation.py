"""From pieces of ink to characters: joining broken strokes, and cutting touching characters apart.

Geometry proposes and the model disposes. A choice is scored in nats: the logarithm of the model's
confidence in each character, plus how usual such a gap or such a shape is.
"""

import math
from collections.abc import Callable, Sequence
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.form import Form
from ocrsite.ml.images.pieces import Piece, boxes_of, usual_height

Confidence = Callable[[Sequence[Piece]], list[float]]
"""The model's probability for its best class of each piece."""

_MOST_GAP = 0.42
_MOST_PAIRS = 1500
_ROUNDS = 5
_CUT_COST = 0.55
_SPACED_CUT_COST = 1.3
_MOST_CUT_ASPECT = 14
_MOST_CUTTING = 60


def segment(pieces: list[Piece], confidence: Confidence, form: Form) -> list[Piece]:
    """The characters, in no order."""
    for _ in range(_ROUNDS):
        if len(pieces) < 2 or len(joined := _joined(pieces, confidence, form)) == len(pieces):
            break
        pieces = joined
    pieces = _without_strays(pieces, confidence)
    if not pieces:
        return []
    height = usual_height(pieces)
    wide = [
        piece
        for piece, sure in zip(pieces, confidence(pieces), strict=True)
        if _may_be_several(piece, sure, height, form)
    ]
    cost = _CUT_COST if _is_crowded(pieces, height) else _SPACED_CUT_COST
    cuts = {piece: _cut(piece, confidence, height, form, cost) for piece in wide[:_MOST_CUTTING]}
    return [part for piece in pieces for part in cuts.get(piece, [piece])]


def _joined(pieces: list[Piece], confidence: Confidence, form: Form) -> list[Piece]:
    """The pieces after one round, in which each joins at most one other."""
    height = usual_height(pieces)
    is_alone = sum(piece.side > 0.5 * height and piece.chance > 0.5 for piece in pieces) <= 3
    proposals = [
        (pair, union, odds)
        for pair in _neighbours(pieces, height)
        if (odds := _join_odds(*pair, union := Piece.union(pair), height, is_alone, form)) > -3
    ]
    confidence([piece for pair, union, _ in proposals for piece in (*pair, union)])
    gains = [
        odds
        + math.log(confidence([union])[0])
        - sum(_apart(each, union, confidence) for each in pair)
        for pair, union, odds in proposals
    ]
    left, unions = dict.fromkeys(pieces), []
    for index in np.argsort(gains)[::-1]:
        (first, second), union, _ = proposals[index]
        if gains[index] > 0 and first in left and second in left:
            del left[first], left[second]
            unions.append(union)
    return [*left, *unions]


def _neighbours(pieces: list[Piece], height: float) -> list[tuple[Piece, Piece]]:
    """Pairs whose boxes are near, the nearest first, and the larger piece first in each."""
    pieces = sorted(pieces, key=lambda piece: -piece.side)
    left, top, width, tall = boxes_of(pieces).T
    across, down = left - (left + width)[:, None], top - (top + tall)[:, None]
    gaps = np.maximum(np.maximum(across, across.T), np.maximum(down, down.T))
    gaps /= np.maximum(np.maximum(width, tall), height)[:, None]
    larger, smaller = np.nonzero(np.triu(gaps < _MOST_GAP, 1))
    nearest = np.argsort(gaps[larger, smaller], kind="stable")[:_MOST_PAIRS]
    return [(pieces[larger[pair]], pieces[smaller[pair]]) for pair in nearest]


def _join_odds(
    large: Piece, small: Piece, union: Piece, height: float, is_alone: bool, form: Form
) -> float:
    """The log odds, from geometry alone, that two pieces are one character."""
    # With hardly any other writing to go by, the usual height may be that of half a character.
    tallest = max(height, large.height, small.height)
    odds = -(1 if is_alone else 9) * max(union.height / tallest - 1.3, 0)
    odds -= _width_cost(union, height, form) - _width_cost(large, height, form)
    overlap = (large.width + small.width - union.width) / min(large.width, small.width)
    is_whole = min(large.height, small.height) > 0.65 * union.height
    odds += (-0.9 if is_whole else 0.3) + 0.9 * float(np.clip(overlap, -0.5, 1))
    if odds < -3 or max(large.chance, small.chance) < 0.3:
        return -math.inf
    # A dot or a stub has to be much nearer than a stroke, or every speck would join something.
    reach = max(union.side, height) * min(0.3 + 2 * small.side / union.side, 1)
    return (
        odds - (12 if is_whole else 6) * large.distance(small) / reach + math.log(small.chance) / 2
    )


def _apart(piece: Piece, union: Piece, confidence: Confidence) -> float:
    """The score of leaving a piece by itself. A stub reads as a 1, but is none."""
    if piece.side < 0.25 * union.side:
        return -0.3
    return math.log(min(confidence([piece])[0], 0.3 if piece.height < 0.55 * union.height else 1))


def _width_cost(piece: Piece, height: float, form: Form) -> float:
    aspect = piece.width / max(piece.height, 0.8 * height)
    return 4 * max(aspect / form.most_aspect - 0.95, 0)


def _without_strays(pieces: list[Piece], confidence: Confidence) -> list[Piece]:
    """Drop dots, dashes, and doubtful marks that the model makes nothing of either."""
    likely = [piece for piece in pieces if piece.chance > 0.25]
    kept = [
        piece
        for piece, sure in zip(likely, confidence(likely), strict=True)
        if piece.chance > 0.85 - 0.45 * sure
    ]
    if not (kept := kept or _best_guess(pieces, confidence)):
        return []
    height = usual_height(kept)
    return [piece for piece in kept if piece.height > 0.42 * _height_near(piece, kept, height)]


def _best_guess(pieces: list[Piece], confidence: Confidence) -> list[Piece]:
    """The largest mark, if the model knows it and it winds as no fold or shadow does."""
    largest = sorted(pieces, key=lambda piece: piece.side)[-1:]
    return [each for each in largest if each.length > 1.8 and confidence([each])[0] > 0.97]


def _height_near(piece: Piece, pieces: list[Piece], height: float) -> float:
    """The height of the writing that a piece is part of: a line can be smaller than the rest."""
    if piece.height > 0.42 * height or piece.height < 0.6 * piece.width:
        return height
    level = [other for other in pieces if abs(other.box[1] - piece.box[1]) < 0.8 * height]
    return usual_height(level) if len(level) >= 3 else height


def _is_crowded(pieces: list[Piece], height: float) -> bool:
    """Characters seldom touch where the others keep their distance, or there are no others."""
    return len(_neighbours(pieces, height)) >= len(pieces) / 4


def _may_be_several(piece: Piece, confidence: float, height: float, form: Form) -> bool:
    aspect = piece.width / piece.height
    is_tangle = piece.length * piece.side > 2.2 * form.most_length * max(piece.width, piece.height)
    is_wide = _width_cost(piece, height, form) > 0 or (confidence < 0.7 and aspect > 0.45)
    return is_wide and aspect < _MOST_CUT_ASPECT and piece.height >= 12 and not is_tangle


def _cut(
    piece: Piece, confidence: Confidence, height: float, form: Form, cost: float
) -> list[Piece]:
    """The best way to read a piece as one or several characters, by dynamic programming."""
    along = _along_line(piece)
    stops = _stops(along, piece.height)
    parts = {(0, len(stops) - 1): piece}
    for start, end in combinations(range(len(stops)), 2):
        inside = (along >= stops[start]) & (along < stops[end])
        if stops[end] - stops[start] < 1.15 * form.most_aspect * piece.height and inside.any():
            part = _largest_patches(piece.part(inside))
            if part.height > 0.55 * min(piece.height, 1.2 * height):
                parts.setdefault((start, end), part)
    best: dict[int, tuple[float, list[Piece]]] = {0: (0, [])}
    for ((start, end), part), sure in sorted(
        zip(parts.items(), confidence(list(parts.values())), strict=True),
        key=lambda each: each[0][0],
    ):
        if start in best:
            score = best[start][0] + math.log(sure) - _width_cost(part, height, form) - cost
            if end not in best or score > best[end][0]:
                best[end] = (score, [*best[start][1], part])
    return best[len(stops) - 1][1]


def _along_line(piece: Piece) -> NDArray[np.float64]:
    """Each pixel's place from left to right, once the writing's slant is taken out."""
    x, y = (piece.points - piece.box[:2]).T

    def sheared(slant: float) -> NDArray[np.float64]:
        places = x + slant * y
        return places - places.min()

    def crispness(slant: float) -> float:
        return float(np.sum(np.bincount(sheared(slant).astype(int)) ** 2.0))

    return sheared(max((0, 0.15, -0.15, 0.3, 0.45), key=crispness))


def _stops(along: NDArray[np.float64], height: int) -> list[float]:
    """Both ends, and between them the places with the least ink, a few to a character."""
    ink = np.bincount(along.astype(int)).astype(np.float32)
    ink = cv2.GaussianBlur(ink[None], (0, 1), 0.02 * height + 0.3)[0]
    spacing, margin = 0.13 * height, 0.1 * height
    stops: list[float] = []
    for place in np.argsort(ink, kind="stable")[: round(0.7 * len(ink))].tolist():
        if margin < place < len(ink) - margin and all(abs(place - at) > spacing for at in stops):
            stops.append(place + 0.5)
    return [0, *sorted(stops), len(ink)]


def _largest_patches(part: Piece) -> Piece:
    """A cut part without the slivers of its neighbours."""
    _, labels = cv2.connectedComponents(part.image())
    x, y = (part.points - part.box[:2] + 1).T
    areas = np.bincount(labels[y, x])
    return part.part(areas[labels[y, x]] > 0.25 * areas.max())
