"""The paper's top stage: S-cells that see the whole character and compete for it."""

import torch
from torch import Tensor

from ocrsite.ml.families.neocognitron.attention import Scene
from ocrsite.ml.families.neocognitron.cells import SLayer
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.neocognitron.learning import compete, reinforce
from ocrsite.ml.families.neocognitron.lessons import dealt, scene_of
from ocrsite.ml.families.neocognitron.stages import Stages
from ocrsite.ml.families.neocognitron.top import Advance, Reading, Top, held_out_folds
from ocrsite.ml.training_data import HeldOut, TrainingData

THRESHOLD = 0.5
MOST_IMAGES = 3000


class WinnerTop(Top):
    """Its stacks learn without labels. Each is then named after the class that it wins most."""

    names: Tensor

    def __init__(self, config: NeocognitronConfig, classes: int) -> None:
        super().__init__(config, classes)
        self.stacks = config.top_cells or classes
        self.cells = SLayer(config.top_inputs, self.stacks, field=1, lateral=0)
        self.register_buffer("names", torch.zeros(self.stacks, dtype=torch.int64))

    def fit(self, stages: Stages, data: TrainingData, advance: Advance) -> HeldOut:
        config = self.config
        chosen = dealt(data.examples, min(len(data.examples), MOST_IMAGES))
        examples = data.examples[chosen]
        scene = scene_of(examples.images, config)
        views = stages(scene.look(config.retina, config.attention))[:, 0]
        advance(0.9)
        *_, patterns = compete(views[:, :, None, None], self.cells.falloff, self.stacks, 1)
        reinforce(self.cells, patterns, THRESHOLD, config)

        responses = self._responses(views)
        scores, held = (
            torch.zeros(len(views), self.classes).to(views),
            torch.zeros_like(chosen).bool(),
        )
        for fold in held_out_folds(data):
            fold = fold[chosen]
            self._name(responses[~fold], examples.labels[~fold])
            scores[fold], held = self._by_class(responses[fold]), held | fold
        self._name(responses, examples.labels)
        return HeldOut(scores[held], examples.labels[held])

    def read(self, stages: Stages, scene: Scene) -> Reading:
        config = self.config
        views = stages(scene.look(config.retina, config.attention), config.turns)
        by_turn = self._by_class(self._responses(views.flatten(0, 1))).unflatten(0, views.shape[:2])
        angles = self.turn_angles_deg(views.device)
        scores, turn = (by_turn + self.prior(angles)[:, None]).max(dim=1)
        winner = angles[turn.gather(1, scores.argmax(dim=1, keepdim=True))[:, 0]]
        return Reading(scores, winner, by_turn, torch.zeros_like(winner).bool())

    def _responses(self, views: Tensor) -> Tensor:
        return self.cells(views[:, :, None, None]).flatten(1)

    def _name(self, responses: Tensor, labels: Tensor) -> None:
        votes = responses.new_zeros(self.stacks, self.classes)
        votes.index_put_((responses.argmax(dim=1), labels), votes.new_ones(()), accumulate=True)
        self.names = votes.argmax(dim=1)

    def _by_class(self, responses: Tensor) -> Tensor:
        scores = responses.new_zeros(len(responses), self.classes)
        return scores.scatter_reduce_(1, self.names.expand_as(responses), responses, "amax")
