"""Our top stage: a scout searches the orientation axis, and a judge looks where it points."""

import torch
from torch import Tensor

from ocrsite.ml.neocognitron.attention import Scene
from ocrsite.ml.neocognitron.config import NeocognitronConfig
from ocrsite.ml.neocognitron.judge import Judge
from ocrsite.ml.neocognitron.scout import Scout
from ocrsite.ml.neocognitron.stages import Stages
from ocrsite.ml.neocognitron.top import Advance, Reading, Top
from ocrsite.ml.training_data import HeldOut, TrainingData

SURE = 0.85
"""An upright read-out this near its target of 1 is taken without a search."""
SECOND_LOOKS = 3
SECOND_LOOK_MARGIN = 0.5
LEAST_TURN_DEG = 8
PAIR_EVIDENCE = 0.6


class FittedTop(Top):
    def __init__(self, config: NeocognitronConfig, classes: int) -> None:
        super().__init__(config, classes)
        self.judge = Judge(config, classes)
        self.scout = Scout(config, classes) if config.pairs or len(config.turns) > 1 else None

    def fit(self, stages: Stages, data: TrainingData, advance: Advance) -> HeldOut:
        if self.scout is not None:
            self.scout.fit(stages, data.examples, lambda done: advance(0.3 * done))
        return self.judge.fit(stages, data, lambda done: advance(0.3 + 0.7 * done))

    def scores(self, stages: Stages, scene: Scene) -> Tensor:
        scores, sureness = self._look(stages, scene)
        doubtful = sureness < SURE
        if self.scout is not None and doubtful.any():
            scores[doubtful] = self._search(stages, scene[doubtful], scores[doubtful]).scores
        return scores

    def read(self, stages: Stages, scene: Scene) -> Reading:
        scores, sureness = self._look(stages, scene)
        if self.scout is None:
            upright = torch.zeros_like(sureness)
            return Reading(scores, upright, scores[:, None], upright.bool())
        return self._search(stages, scene, scores, settled=sureness >= SURE)

    def _look(
        self, stages: Stages, scene: Scene, angles_deg: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        retinas = scene.look(self.config.retina, self.config.attention, angles_deg)
        return self.judge(stages(retinas)[:, 0])

    def _search(
        self, stages: Stages, scene: Scene, upright: Tensor, settled: Tensor | None = None
    ) -> Reading:
        """Better the `upright` scores. Of `settled` images only the angle is read."""
        assert self.scout is not None
        by_turn, halves = self.scout(stages(self.scout.glance(scene), self.config.turns))
        angles = self.peak_angles_deg(by_turn)
        is_open = torch.ones_like(upright[:, 0]).bool() if settled is None else ~settled
        is_pair = is_open & (halves.sum(dim=(1, 2)) / 2 > PAIR_EVIDENCE)

        fits, likeliest = by_turn.amax(dim=1).topk(min(SECOND_LOOKS, self.classes), dim=1)
        candidates = angles.gather(1, likeliest)
        worthwhile = (fits > fits[:, :1] - SECOND_LOOK_MARGIN) & (candidates.abs() > LEAST_TURN_DEG)
        image, rank = (worthwhile & (is_open & ~is_pair)[:, None]).nonzero().unbind(dim=1)
        scores = upright.clone()
        if len(image):
            turned = candidates[image, rank]
            second = self._look(stages, scene[image], turned)[0] + self.prior(turned)[:, None]
            scores.scatter_reduce_(0, image[:, None].expand_as(second), second, "amax")
        scores = torch.where(is_pair[:, None], _pair_scores(halves), scores)
        winner = angles.gather(1, scores.argmax(dim=1, keepdim=True))[:, 0]
        return Reading(scores, winner * ~is_pair, by_turn, is_pair)


def _pair_scores(halves: Tensor) -> Tensor:
    """(N, C): the fit of the best pair of different classes that each class is half of.

    The two halves of the best pair tie, so a trace of each one's own fit orders them.
    """
    best, which = halves.flip(1).topk(2, dim=2)
    is_best = which[..., :1] == torch.arange(halves.shape[2], device=halves.device)
    partner = torch.where(is_best, best[..., 1:], best[..., :1])
    return (halves + partner + 0.01 * halves).amax(dim=1)
