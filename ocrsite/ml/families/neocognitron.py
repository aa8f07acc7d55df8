"""The R-neocognitron as a family, with its recipes."""

import torch
from torch import Tensor

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.exhibits import Layer
from ocrsite.ml.families.base import Classifier
from ocrsite.ml.families.registry import Recipe, register
from ocrsite.ml.neocognitron.config import NeocognitronConfig
from ocrsite.ml.neocognitron.fitted import FittedTop
from ocrsite.ml.neocognitron.lessons import dealt, scene_of
from ocrsite.ml.neocognitron.stages import Stages
from ocrsite.ml.neocognitron.top import Reading
from ocrsite.ml.neocognitron.winner import WinnerTop
from ocrsite.ml.progress import Monitor, Progress
from ocrsite.ml.training_data import HeldOut, TrainingData

PAPER = "Fedyaev and Makhno, the R-neocognitron"
FEATURE_IMAGES = 250


@register(
    "neocognitron",
    Recipe(
        "neocognitron",
        NeocognitronConfig(),
        "Learns from few images in seconds, and reads turned, moved, speckled and overlaid "
        "characters. It also tells their angle.",
        PAPER,
    ),
    Recipe(
        "neocognitron-classic",
        NeocognitronConfig(orientations=1, s_stacks=(12, 72)),
        "The same planes without rotation stacks, as a control: it reads only upright characters.",
        "Fukushima 1980",
    ),
)
class Neocognitron(Classifier[NeocognitronConfig]):
    title = "R-neocognitron"

    def __init__(self, config: NeocognitronConfig, size: DataSize) -> None:
        super().__init__(config, size)
        self.stages = Stages(config)
        self.top = (FittedTop if config.top == "fitted" else WinnerTop)(config, size.classes)

    @torch.no_grad()
    def fit(self, data: TrainingData, monitor: Monitor) -> HeldOut:
        config = self.config
        monitor.report(Progress(0, "S1"))
        sample = data.examples[dealt(data.examples, FEATURE_IMAGES)]
        retinas = scene_of(sample.images, config).look(config.retina, config.attention)
        for index in self.stages.learn(retinas):
            monitor.report(Progress(0.1 * index / len(config.s_stacks), f"S{index + 1}"))
        held_out = self.top.fit(
            self.stages, data, lambda done: monitor.report(Progress(0.1 + 0.9 * done, "Top stage"))
        )
        monitor.report(Progress(1, "Top stage", accuracy=held_out.accuracy))
        return held_out

    def forward(self, images: Tensor) -> Tensor:
        return self.top.scores(self.stages, scene_of(images, self.config))

    def read(self, images: Tensor) -> Reading:
        """The scores of `forward`, with all that lies behind them."""
        return self.top.read(self.stages, scene_of(images, self.config))

    def angles_deg(self, images: Tensor) -> Tensor | None:
        return self.read(images).angles_deg if len(self.config.turns) > 1 else None

    def layers(self) -> list[Layer]:
        return [Layer("Retina", (1, self.config.retina, self.config.retina))]
