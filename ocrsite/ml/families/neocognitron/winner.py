"""The paper's top stage: S-cells that see the whole character and compete for it."""

import torch
from torch import Tensor

from ocrsite.ml.families.base import settled
from ocrsite.ml.families.neocognitron.attention import Scene
from ocrsite.ml.families.neocognitron.cells import SLayer
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.neocognitron.learning import compete, reinforce
from ocrsite.ml.families.neocognitron.lessons import dealt, scene_of
from ocrsite.ml.families.neocognitron.stages import Stages
from ocrsite.ml.families.neocognitron.top import Advance, Reading, Top, held_out_folds
from ocrsite.ml.training_data import HeldOut, TrainingData

THRESHOLD = 0.1
MOST_LESSONS = 4000
LESSONS_AT_ONCE = 200


class WinnerTop(Top):
    """Its stacks learn without labels. Each is then named after the class that it wins most."""

    names: Tensor

    def __init__(self, config: NeocognitronConfig, classes: int) -> None:
        super().__init__(config, classes)
        self.stacks = settled(config.top_cells)
        self.cells = SLayer(config.top_inputs, self.stacks, field=1, lateral=0)
        self.register_buffer("names", torch.zeros(self.stacks, dtype=torch.int64))

    def fit(self, stages: Stages, data: TrainingData, advance: Advance) -> HeldOut:
        config, count = self.config, len(data.examples)
        sources = dealt(data.examples, min(count * (1 + settled(config.copies)), MOST_LESSONS))
        is_copy = torch.arange(len(sources), device=sources.device) >= count
        labels = data.examples.labels[sources]
        views = torch.empty(len(sources), config.top_inputs, device=sources.device)
        for start in range(0, len(sources), LESSONS_AT_ONCE):
            rows = slice(start, start + LESSONS_AT_ONCE)
            scene = scene_of(data.examples.images[sources[rows]], config)
            retinas = scene.look(config.retina, config.attention, waver=is_copy[rows])
            views[rows] = stages(retinas)[:, 0]
            advance(0.9 * start / len(sources))
        *_, patterns = compete(views[:, :, None, None], self.cells.falloff, self.stacks, 1)
        # A field of the whole character has no one cell at its centre for method 1 to read.
        reinforce(
            self.cells, patterns, THRESHOLD, config.model_copy(update={"inhibition": "field"})
        )

        responses = self._responses(views)
        scores, is_held = views.new_zeros(len(views), self.classes), torch.zeros_like(is_copy)
        for fold in held_out_folds(data):
            held = fold[sources]
            self._name(responses[~held], labels[~held])
            scores[held] = self._by_class(responses[held])
            is_held |= held & ~is_copy
        self._name(responses, labels)
        return HeldOut(scores[is_held], labels[is_held])

    def read(self, stages: Stages, scene: Scene) -> Reading:
        config = self.config
        retinas = scene.look(config.retina, config.attention).split(LESSONS_AT_ONCE // 4)
        by_turn = torch.cat([self._by_turn(stages(some, config.turns)) for some in retinas])
        angles = self.turn_angles_deg(by_turn.device)
        scores, turn = (by_turn + self.prior(angles)[:, None]).max(dim=1)
        winner = angles[turn.gather(1, scores.argmax(dim=1, keepdim=True))[:, 0]]
        return Reading(scores, winner, by_turn, torch.zeros_like(winner).bool())

    def check(self) -> None:
        if not 0 <= self.names.min() <= self.names.max() < self.classes:
            raise ValueError("A stack is named after no class.")

    def _by_turn(self, views: Tensor) -> Tensor:
        return self._by_class(self._responses(views.flatten(0, 1))).unflatten(0, views.shape[:2])

    def _responses(self, views: Tensor) -> Tensor:
        return self.cells(views[:, :, None, None]).flatten(1)

    def _name(self, responses: Tensor, labels: Tensor) -> None:
        votes = responses.new_zeros(self.stacks, self.classes)
        votes.index_put_((responses.argmax(dim=1), labels), votes.new_ones(()), accumulate=True)
        self.names = votes.argmax(dim=1)

    def _by_class(self, responses: Tensor) -> Tensor:
        scores = responses.new_zeros(len(responses), self.classes)
        return scores.scatter_reduce_(1, self.names.expand_as(responses), responses, "amax")
