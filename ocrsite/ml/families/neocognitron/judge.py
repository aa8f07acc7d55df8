"""The careful look: which class is this, if it is upright on the retina?"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.families.base import settled
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.neocognitron.lessons import dealt, scene_of, wrong_angles_deg
from ocrsite.ml.families.neocognitron.readout import Code, ReferenceCells, Subspaces
from ocrsite.ml.families.neocognitron.stages import Stages
from ocrsite.ml.families.neocognitron.top import IMAGES_AT_ONCE, Advance, held_out_folds
from ocrsite.ml.training_data import Examples, HeldOut, TrainingData

WRONG_ANGLE_SHARE = 0.5
MOST_WRONG_ANGLES = 20_000


class Judge(nn.Module):
    """Scores each class by how near its subspace lies, and by a read-out that tells classes apart.

    The read-out also learns to give nothing for a character at a wrong angle, where a 7 would
    otherwise pass for a 2.
    """

    def __init__(self, config: NeocognitronConfig, classes: int) -> None:
        super().__init__()
        self.config, self.classes = config, classes
        self.code = Code(config.top_inputs, settled(config.components))
        self.cells = ReferenceCells()
        self.subspaces = Subspaces(classes, settled(config.components))

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        """Scores (N, C) for views (N, D), and (N,) how surely each is some upright character."""
        return self._judge(self.code(views))

    def fit(self, stages: Stages, data: TrainingData, advance: Advance) -> HeldOut:
        examples = data.examples
        sources, is_upright, codes = self._lessons(stages, examples, lambda done: advance(done / 2))
        labels = examples.labels[sources]
        targets = F.one_hot(labels, self.classes).float() * is_upright[:, None]
        self.cells.remember(codes, settled(self.config.top_cells))

        folds = list(held_out_folds(data))
        rest = ~torch.stack(folds).any(dim=0) if folds else torch.ones_like(examples.labels).bool()
        held_sums = [self.cells.sums(codes[f[sources]], targets[f[sources]]) for f in folds]
        total = self.cells.sums(codes[:0], targets[:0])
        for rows in rest[sources].nonzero()[:, 0].split(8192):
            total += self.cells.sums(codes[rows], targets[rows])
            advance(0.5 + 0.4 * total.rows / len(codes))
        total = sum(held_sums, total)

        scores = codes.new_zeros(len(examples), self.classes)
        for fold, sums in zip(folds, held_sums, strict=True):
            learned = is_upright & ~fold[sources]
            self.cells.solve(total - sums)
            self.subspaces.fit(codes[learned], labels[learned])
            scores[fold] = self._judge(codes[: len(examples)][fold])[0]
        self.cells.solve(total)
        self.subspaces.fit(codes[is_upright], labels[is_upright])
        return HeldOut(scores[~rest], examples.labels[~rest])

    def _judge(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        outputs = self.cells(codes)
        return outputs + self.subspaces(codes), outputs.amax(dim=1)

    def _lessons(
        self, stages: Stages, examples: Examples, advance: Advance
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each lesson's image, whether it is upright, and its code. The plain images come first."""
        config, count, device = self.config, len(examples), examples.labels.device
        upright = count * (1 + settled(config.copies))
        wrong = min(int(WRONG_ANGLE_SHARE * upright), MOST_WRONG_ANGLES) if config.searches else 0
        sources = torch.cat(
            [torch.arange(count, device=device), dealt(examples, upright - count + wrong)]
        )
        angles = F.pad(wrong_angles_deg(wrong, device), (upright, 0))

        def views(rows: Tensor) -> Tensor:
            scene = scene_of(examples.images[sources[rows]], config)
            retinas = scene.look(config.retina, config.attention, angles[rows], waver=rows >= count)
            return stages(retinas)[:, 0]

        # In random order, so that the first batch is a fair sample to fit the code to.
        batches = torch.randperm(len(sources), device=device).split(IMAGES_AT_ONCE)
        codes = torch.empty(len(sources), len(self.code.axes), device=device)
        for index, rows in enumerate(batches):
            seen = views(rows)
            if index == 0:
                self.code.fit(seen[rows < upright])
            codes[rows] = self.code(seen)
            advance((index + 1) / len(batches))
        return sources, angles == 0, codes
