"""The classifier, and what it shows of itself."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.descent import Plan, descend
from ocrsite.ml.exhibits import Curves, Exhibit, Layer
from ocrsite.ml.families.base import settled
from ocrsite.ml.families.mlp.config import MlpConfig
from ocrsite.ml.families.mlp.full_batch import minimise
from ocrsite.ml.families.mlp.network import Perceptron
from ocrsite.ml.families.mlp.recipes import RECIPES
from ocrsite.ml.families.registry import register
from ocrsite.ml.families.vector import VectorClassifier, Watch
from ocrsite.ml.training_data import Examples

MOST_DRAWN_UNITS = 64


@register("mlp", *RECIPES)
class Mlp(VectorClassifier[MlpConfig]):
    title = "Multilayer perceptron"
    exports_to_onnx = True

    def __init__(self, config: MlpConfig, size: DataSize) -> None:
        super().__init__(config, size)
        self.network = Perceptron(config, config.widths(size))

    def learn(self, training: Examples, validation: Examples, watch: Watch) -> None:
        config = self.config
        self.network.randomise()
        if config.optimiser != "sgd" and config.optimiser != "adamw":
            minimise(self.network, training, watch)
            return
        batch = settled(config.batch)
        plan = Plan(
            steps=math.ceil(settled(config.epochs) * max(1, len(training) / batch)),
            batch=batch,
            optimiser=config.optimiser,
            learning_rate=settled(config.learning_rate),
            schedule=config.schedule,
            momentum=config.momentum,
            l2=settled(config.l2),
            mixed_precision=config.mixed_precision,
        )
        descend(self.network, plan, training, validation, watch.part, loss=self.network.loss)

    def decide(self, rows: Tensor) -> Tensor:
        return self.network(rows)

    def embed(self, images: Tensor) -> Tensor:
        inputs, _ = self.network.trace(self.encoder(images))
        return inputs[-1]

    def own_layers(self) -> list[Layer]:
        config = self.config
        hidden = [Layer("Dense", (width,), config.units) for width in config.hidden or ()]
        return [*hidden, Layer("Output", (self.size.classes,), f"{config.output}, {config.coding}")]

    def exhibits(self, classes: Sequence[str]) -> list[Exhibit]:
        weights = self.network.weights[0]
        if not self.config.hidden:
            return [self.encoder.pictures("Weights", weights, classes)]
        strongest = weights.norm(dim=1).argsort(descending=True)[:MOST_DRAWN_UNITS]
        return [self.encoder.pictures("The strongest first-layer weights", weights[strongest])]

    @torch.no_grad()
    def explain(self, image: Tensor, classes: Sequence[str]) -> list[Exhibit]:
        """The output vector beside the nearest code. Their distance is the net's uncertainty."""
        outputs = self.network.outputs(self(image))[0]
        answer = int(outputs.argmax())
        code = torch.full_like(outputs, self.network.off)
        code[answer] = 1
        title = f"The outputs lie {outputs.dist(code):.2f} from the code of {classes[answer]}"
        series = {"output": outputs.tolist(), "nearest code": code.tolist()}
        return [Curves(title, "Output unit", "Value", range(1, len(classes) + 1), series)]
