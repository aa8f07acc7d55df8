"""The R-neocognitron of Fedyaev and Makhno. `docs/neocognitron.md` explains the model.

A layer's activity is a tensor (N, K·M, H, W): K stacks of M planes, a stack's planes together.
Plane m detects its stack's feature turned counter-clockwise by m/M of a full turn.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from ocrsite.ml.batches import in_batches
from ocrsite.ml.dataset import DataSize
from ocrsite.ml.exhibits import Exhibit, Layer, Pictures
from ocrsite.ml.families.base import Classifier
from ocrsite.ml.families.neocognitron import insight, wording
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.neocognitron.fitted import FittedTop
from ocrsite.ml.families.neocognitron.lessons import dealt, scene_of
from ocrsite.ml.families.neocognitron.recipes import RECIPES
from ocrsite.ml.families.neocognitron.stages import Stages
from ocrsite.ml.families.neocognitron.top import Reading
from ocrsite.ml.families.neocognitron.winner import WinnerTop
from ocrsite.ml.families.registry import register
from ocrsite.ml.progress import Monitor, Progress
from ocrsite.ml.training_data import HeldOut, TrainingData

FEATURE_IMAGES = 250
FEATURES_SHARE = 0.1
"""How much of the progress bar the stages below the top one get."""


@register("neocognitron", *RECIPES)
class Neocognitron(Classifier[NeocognitronConfig]):
    title = "R-neocognitron"
    batch_pixels = 1000 * 28 * 28

    def __init__(self, config: NeocognitronConfig, size: DataSize) -> None:
        super().__init__(config, size)
        self.stages = Stages(config)
        self.top = (FittedTop if config.top == "fitted" else WinnerTop)(config, size.classes)
        self.holds_training_images = config.top == "fitted"

    @torch.no_grad()
    def fit(self, data: TrainingData, monitor: Monitor) -> HeldOut:
        monitor.report(Progress(0, "Stage 1"))
        sample = data.examples[dealt(data.examples, FEATURE_IMAGES)]
        for index in self.stages.learn(self.retinas(sample.images)):
            done = FEATURES_SHARE * (index + 1) / len(self.stages.s)
            pictures = insight.feature_pictures(self.stages, index)
            monitor.report(Progress(done, f"Stage {index + 1}", pictures=pictures))

        def advance(done: float) -> None:
            monitor.report(Progress(FEATURES_SHARE + (1 - FEATURES_SHARE) * done, "Top stage"))

        held_out = self.top.fit(self.stages, data, advance)
        monitor.report(Progress(1, "Top stage", accuracy=held_out.accuracy))
        return held_out

    def retinas(self, images: Tensor) -> Tensor:
        """What the input layer sees of images that it takes to be upright."""
        return scene_of(images, self.config).look(self.config.retina, self.config.attention)

    def forward(self, images: Tensor) -> Tensor:
        return self.top.scores(self.stages, scene_of(images, self.config))

    def read(self, images: Tensor) -> Reading:
        """The scores of `forward`, with all that lies behind them."""
        return self.top.read(self.stages, scene_of(images, self.config))

    def angles_deg(self, images: Tensor) -> Tensor | None:
        if not self.config.searches:
            return None
        return in_batches(lambda some: self.read(some).angles_deg, images, self.batch_pixels)

    def embed(self, images: Tensor) -> Tensor:
        return self.top.embed(self.stages(self.retinas(images))[:, 0])

    def layers(self) -> list[Layer]:
        return wording.layers(self.config, self.size.classes)

    def exhibits(self, classes: Sequence[str]) -> list[Exhibit]:
        return [insight.feature_pictures(self.stages, i) for i in range(len(self.stages.s))]

    @torch.no_grad()
    def explain(self, image: Tensor, classes: Sequence[str]) -> list[Exhibit]:
        retina = self.retinas(image)
        exhibits: list[Exhibit] = [Pictures("Retina", retina[0].cpu().numpy())]
        for name, planes in self.stages.activity(retina).items():
            stacks = planes[0].unflatten(0, (-1, self.config.orientations)).amax(dim=1)
            exhibits.append(Pictures(f"{name}: where each stack responds", stacks.cpu().numpy()))
        return exhibits

    def trained_with(self) -> list[str]:
        return wording.trained_with(self.config)

    def built_in(self) -> list[str]:
        return wording.built_in(self.config)

    def check(self) -> None:
        self.top.check()
