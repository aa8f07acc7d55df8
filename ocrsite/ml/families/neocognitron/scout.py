"""The quick look along the orientation axis: at what angle is each class, or are there two?"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.families.base import settled
from ocrsite.ml.families.neocognitron.attention import Scene
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.neocognitron.lessons import dealt, overlaid, scene_of
from ocrsite.ml.families.neocognitron.readout import Code, ReferenceCells
from ocrsite.ml.families.neocognitron.stacks import wrapped_deg
from ocrsite.ml.families.neocognitron.stages import Stages
from ocrsite.ml.families.neocognitron.top import IMAGES_AT_ONCE, Advance
from ocrsite.ml.training_data import Examples

MOST_CELLS = 2000
TUNING_PLANES = 0.7
"""The width of a class's response around the character's true angle."""
SINGLES_PER_CELL = 1.25
PAIRS_PER_CELL = 3.5


class Scout(nn.Module):
    """For each class, a stack of cells for it alone, and cells for it as either half of a pair."""

    def __init__(self, config: NeocognitronConfig, classes: int) -> None:
        super().__init__()
        self.config, self.classes = config, classes
        self.code = Code(config.top_inputs, settled(config.components))
        self.cells = ReferenceCells()
        self.attention = "none" if config.attention == "none" else "frame"

    def glance(self, scene: Scene, angles_deg: Tensor | None = None) -> Tensor:
        """Retinas that keep the character's slant, so that they turn when it does.

        A glance at an angle is a lesson, and so wavers.
        """
        waver = None if angles_deg is None else torch.ones_like(angles_deg).bool()
        return scene.look(self.config.retina, self.attention, angles_deg, waver)

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        """For views (N, turns, D): (N, turns, C) alone, and (N, 2, C) on the left and right."""
        outputs = self.cells(self.code(views.flatten(0, 1))).view(*views.shape[:2], 3, -1)
        return outputs[:, :, 0], outputs[:, 0, 1:]

    def fit(self, stages: Stages, examples: Examples, advance: Advance) -> None:
        cells = min(settled(self.config.top_cells), MOST_CELLS)
        # More images than cells are worth showing only if there are that many different ones.
        lessons = cells * (1 if len(examples) < 10 * cells else 4)
        batches = max(1, lessons // 400)
        singles = dealt(examples, int(SINGLES_PER_CELL * lessons) + 1).chunk(batches)
        pairs = int(PAIRS_PER_CELL * lessons / batches) if self.config.pairs else 0
        codes, targets = [], []
        for index, chosen in enumerate(singles):
            parts = [self._singles(stages, examples[chosen])]
            if pairs:
                parts.append(self._pairs(stages, examples, pairs))
            views, wanted = (torch.cat(each) for each in zip(*parts, strict=True))
            if index == 0:
                self.code.fit(views[torch.randperm(len(views))[:IMAGES_AT_ONCE]])
            codes.append(self.code(views))
            targets.append(wanted)
            advance(0.8 * (index + 1) / len(singles))
        self.cells.remember(torch.cat(codes), cells)
        self.cells.solve(self.cells.sums(torch.cat(codes), torch.cat(targets)))

    def _singles(self, stages: Stages, examples: Examples) -> tuple[Tensor, Tensor]:
        """Views and targets of characters at random angles: from near that angle, and from afar."""
        config, device = self.config, examples.labels.device
        turns = torch.tensor(config.turns, device=device)
        reach_deg = config.search_deg + config.plane_deg / 3 if config.searches else 0
        angles = torch.empty(len(examples), device=device).uniform_(-reach_deg, reach_deg)
        views = stages(self.glance(scene_of(examples.images, config), -angles), config.turns)
        apart_deg = wrapped_deg(angles[:, None] - turns * config.plane_deg)
        tuning = torch.exp(-0.5 * (apart_deg / config.plane_deg / TUNING_PLANES) ** 2)
        chance = (tuning + 1 / len(turns)).index_fill_(1, turns[:1], 1)
        image, turn = (torch.rand_like(tuning) < chance).nonzero().unbind(dim=1)
        alone = F.one_hot(examples.labels[image], 3 * self.classes)
        return views[image, turn], alone * tuning[image, turn, None]

    def _pairs(self, stages: Stages, examples: Examples, count: int) -> tuple[Tensor, Tensor]:
        left, right = (examples[dealt(examples, count)[torch.randperm(count)]] for _ in range(2))
        scene = Scene.of(overlaid(left.images, right.images))
        labels = torch.stack([left.labels + self.classes, right.labels + 2 * self.classes], dim=1)
        targets = torch.zeros(count, 3 * self.classes, device=labels.device).scatter_(1, labels, 1)
        return stages(self.glance(scene))[:, 0], targets
