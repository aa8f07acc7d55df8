"""Our top stage: a scout searches the orientation axis, and a judge looks where it points."""

import torch
from torch import Tensor

from ocrsite.ml.families.neocognitron.attention import Scene
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.neocognitron.judge import Judge
from ocrsite.ml.families.neocognitron.scout import Scout
from ocrsite.ml.families.neocognitron.stacks import wrapped_deg
from ocrsite.ml.families.neocognitron.stages import Stages
from ocrsite.ml.families.neocognitron.top import Advance, Reading, Top
from ocrsite.ml.training_data import HeldOut, TrainingData

SURE = 0.8
"""An upright read-out this near its target of 1 is taken without a search."""
SECOND_LOOKS = 3
SECOND_LOOK_MARGIN = 0.5
LEAST_TURN_DEG = 8
PEAK_COST_PER_DEG = 0.001
"""Of two equal peaks, as a 0 or an 8 has, the one nearer upright is taken."""
LEAST_SURENESS = 0.4
"""A pair has to beat this even in an image that is like no single character."""
PAIR_MARGIN = 0.15
PLAIN_PAIR = 0.6
"""With this much more evidence for a pair than for one character, a second look is wasted."""
PAIR_SCALE = 2.0
"""Brings a pair's scores to about the spread of the judge's, on which they are calibrated."""


class FittedTop(Top):
    def __init__(self, config: NeocognitronConfig, classes: int) -> None:
        super().__init__(config, classes)
        self.judge = Judge(config, classes)
        self.scout = Scout(config, classes) if config.pairs or config.searches else None

    @property
    def search_attention(self) -> str:
        return self.config.attention if self.scout is None else self.scout.attention

    def fit(self, stages: Stages, data: TrainingData, advance: Advance) -> HeldOut:
        if self.scout is not None:
            self.scout.fit(stages, data.examples, lambda done: advance(0.3 * done))
        return self.judge.fit(stages, data, lambda done: advance(0.3 + 0.7 * done))

    def scores(self, stages: Stages, scene: Scene) -> Tensor:
        scores, sureness = self._look(stages, scene)
        doubtful = sureness < SURE
        if self.scout is not None and doubtful.any():
            scores[doubtful] = self._search(
                stages, scene[doubtful], scores[doubtful], sureness[doubtful], self.scout
            ).scores
        return scores

    def read(self, stages: Stages, scene: Scene) -> Reading:
        scores, sureness = self._look(stages, scene)
        if self.scout is None:
            upright = torch.zeros_like(sureness)
            return Reading(scores, upright, scores[:, None], upright.bool())
        return self._search(stages, scene, scores, sureness, self.scout)

    def embed(self, views: Tensor) -> Tensor:
        return self.judge.code.forward(views)

    def check(self) -> None:
        length = len(self.judge.code.axes)
        self.judge.cells.check(length, self.classes)
        if self.scout is not None:
            self.scout.cells.check(length, 3 * self.classes)

    def _look(
        self, stages: Stages, scene: Scene, angles_deg: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        retinas = scene.look(self.config.retina, self.config.attention, angles_deg)
        return self.judge(stages(retinas)[:, 0])

    def _search(
        self, stages: Stages, scene: Scene, upright: Tensor, sureness: Tensor, scout: Scout
    ) -> Reading:
        """Better the `upright` scores. Where they are sure, only the angle is read."""
        by_turn, halves = scout(stages(scout.glance(scene), self.config.turns))
        angles = self._peak_angles_deg(by_turn)
        fits, likeliest = by_turn.amax(dim=1).topk(min(SECOND_LOOKS, self.classes), dim=1)
        candidates = angles.gather(1, likeliest)
        is_open = sureness < SURE
        evidence = halves.sum(dim=(1, 2)) / 2
        worthwhile = (
            (fits > fits[:, :1] - SECOND_LOOK_MARGIN)
            & (candidates.abs() > LEAST_TURN_DEG)
            & (is_open & (evidence - fits[:, 0] < PLAIN_PAIR))[:, None]
        )
        image, rank = worthwhile.nonzero().unbind(dim=1)
        scores = upright.clone()
        if len(image):
            turned = candidates[image, rank]
            second, second_sureness = self._look(stages, scene[image], turned)
            second += self.prior(turned)[:, None]
            scores.scatter_reduce_(0, image[:, None].expand_as(second), second, "amax")
            sureness = sureness.scatter_reduce(0, image, second_sureness, "amax")
        # A pair is one more hypothesis, as far ahead of the best single one as its evidence is.
        lead = (evidence - sureness.clamp(min=LEAST_SURENESS) - PAIR_MARGIN)[:, None]
        as_pair = scores.amax(dim=1, keepdim=True) + PAIR_SCALE * (
            _pair_scores(halves, scores) + lead
        )
        is_pair = is_open & (lead[:, 0] > 0) & self.config.pairs
        if self.config.pairs:
            scores = torch.where(is_open[:, None], scores.maximum(as_pair), scores)
        winner = angles.gather(1, scores.argmax(dim=1, keepdim=True))[:, 0]
        return Reading(scores, winner.masked_fill(is_pair, 0), by_turn, is_pair)

    def _peak_angles_deg(self, by_turn: Tensor) -> Tensor:
        """(N, C): where each class's fit peaks, interpolated between the planes."""
        angles = self.turn_angles_deg(by_turn.device)[:, None]
        peak = angles[(by_turn - PEAK_COST_PER_DEG * angles.abs()).argmax(dim=1), 0]
        apart = wrapped_deg(angles - peak[:, None])
        weights = (by_turn.clamp(min=0) ** 2 + 1e-9) * (apart.abs() < 1.5 * self.config.plane_deg)
        return wrapped_deg(peak + (weights * apart).sum(dim=1) / weights.sum(dim=1))


def _pair_scores(halves: Tensor, alone: Tensor) -> Tensor:
    """(N, C): for each class, how far the best pair that it is half of trails the best of all.

    The two halves of the best pair tie, so a trace of each one's score `alone` orders them.
    """
    best, which = halves.flip(1).topk(2, dim=2)
    is_best = which[..., :1] == torch.arange(halves.shape[2], device=halves.device)
    partner = torch.where(is_best, best[..., 1:], best[..., :1])
    fits = (halves + partner).amax(dim=1) + 0.005 * alone
    return fits - fits.amax(dim=1, keepdim=True)
