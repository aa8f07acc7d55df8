"""Convolutional networks: the thesis's form and the modern one, alone or in a committee."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.dataset import DataSize
from ocrsite.ml.descent import Plan, Stage, descend, run_stages, squared_error
from ocrsite.ml.exhibits import Exhibit, Layer, Pictures
from ocrsite.ml.families.base import Classifier, settled
from ocrsite.ml.families.cnn.augmentation import Augmentation
from ocrsite.ml.families.cnn.config import CnnConfig
from ocrsite.ml.families.cnn.network import Network
from ocrsite.ml.families.cnn.recipes import RECIPES
from ocrsite.ml.families.registry import register
from ocrsite.ml.progress import Monitor
from ocrsite.ml.training_data import Examples, HeldOut, TrainingData

SCARCE_VALIDATION_SHARE = 0.05
"""Validation images that are more than this share of the data are too many to go without."""
FINISH_STEPS, FINISH_RATE = 0.3, 0.5
"""The share of the steps, and of the learning rate, with which they are learned at the end."""
LABEL_SMOOTHING = 0.1
FOCUS = 3.0
MOST_PICTURES = 64


@register("cnn", *RECIPES)
class Cnn(Classifier[CnnConfig]):
    title = "Convolutional network"
    exports_to_onnx = True

    def __init__(self, config: CnnConfig, size: DataSize) -> None:
        super().__init__(config, size)
        self.networks = [Network(config, size) for _ in range(config.members)]
        self.members = nn.ModuleList(self.networks)
        self.augmentation = Augmentation(settled(config.variation), config.robust)

    def fit(self, data: TrainingData, monitor: Monitor) -> HeldOut:
        training, validation = data.hold_out()
        plan = self._plan(len(training))
        phases = [("", plan, training, validation)]
        scarce = len(validation) > SCARCE_VALIDATION_SHARE * len(data.examples)
        if scarce and self.config.form == "modern":
            steps = math.ceil(plan.steps * FINISH_STEPS)
            finish = replace(plan, steps=steps, learning_rate=plan.learning_rate * FINISH_RATE)
            phases = [
                ("", replace(plan, steps=max(1, plan.steps - steps)), training, validation),
                ("Learning the validation images", finish, data.examples, validation[:0]),
            ]
        stages = [
            Stage(
                self._stage_title(number, title),
                plan.steps,
                partial(self._descend, network, plan, learned, held),
            )
            for title, plan, learned, held in phases
            for number, network in enumerate(self.networks, start=1)
        ]
        scores = run_stages(self, stages, monitor)[: len(self.networks)]
        return HeldOut(
            torch.stack(scores).mean(dim=0).to(validation.labels.device), validation.labels
        )

    def forward(self, images: Tensor) -> Tensor:
        return torch.stack([network(images) for network in self.networks]).mean(dim=0)

    def embed(self, images: Tensor) -> Tensor:
        return torch.cat([network.embed(images) for network in self.networks], dim=1)

    def start_from(self, source: Classifier[Any], rows: Tensor) -> None:
        known = rows >= 0
        state = source.state_dict()
        for name, fresh in self.state_dict().items():
            if ".output." in name:
                fresh[known] = state[name][rows[known]].to(fresh.device)
            else:
                fresh.copy_(state[name])

    def layers(self) -> list[Layer]:
        config = self.config
        units, pooling = ("ReLU", "Max") if config.form == "modern" else ("logistic", "Mean")
        layers = [Layer("Input", (1, self.size.height, self.size.width))]
        for each in config.convolutions(self.size):
            stride = f", stride {each.stride}" if each.stride > 1 else ""
            detail = f"{each.kernel}×{each.kernel}{stride}, {units}"
            layers.append(Layer("Convolution", (each.maps, *each.grid), detail))
            if each.pool > 1:
                layers.append(Layer(f"{pooling} pool", each.output, f"{each.pool}×{each.pool}"))
        if config.hidden:
            layers.append(Layer("Dense", (config.hidden,), units))
        committee = f"mean of {config.members} such networks" if config.members > 1 else ""
        return [*layers, Layer("Output", (self.size.classes,), committee)]

    def exhibits(self, classes: Sequence[str]) -> list[Exhibit]:
        kernels = next(each for each in self.networks[0].parameters() if each.ndim == 4)
        return [_pictures("Filters of the first convolution", kernels[:, 0], signed=True)]

    @torch.no_grad()
    def explain(self, image: Tensor, classes: Sequence[str]) -> list[Exhibit]:
        exhibits: list[Exhibit] = []
        for number, block in enumerate(self.networks[0].blocks, start=1):
            image = block(image)
            exhibits.append(_pictures(f"Feature maps of convolution {number}", image[0]))
        return exhibits

    def trained_with(self) -> list[str]:
        return self.augmentation.in_words()

    def _plan(self, images: int) -> Plan:
        config = self.config
        batch = min(settled(config.batch), images)
        modern = config.form == "modern"
        return Plan(
            steps=math.ceil(settled(config.epochs) * images / batch),
            batch=batch,
            optimiser=config.optimiser,
            learning_rate=settled(config.learning_rate),
            schedule=config.schedule,
            momentum=config.momentum,
            l2=config.l2,
            mixed_precision=modern,
            focus=FOCUS if modern else 1,
            favour_rare=modern,
        )

    def _descend(
        self,
        network: Network,
        plan: Plan,
        training: Examples,
        validation: Examples,
        monitor: Monitor,
    ) -> Tensor:
        config = self.config
        return descend(
            network,
            plan,
            training,
            validation,
            monitor,
            loss=_smoothed_cross_entropy if config.form == "modern" else _logistic_squared_error,
            augment=self.augmentation if config.variation or config.robust else None,
        ).scores

    def _stage_title(self, member: int, phase: str) -> str:
        network = f"Network {member} of {self.config.members}" if self.config.members > 1 else ""
        return ": ".join(filter(None, [network, phase]))


def _smoothed_cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return F.cross_entropy(logits, labels, label_smoothing=LABEL_SMOOTHING)


def _logistic_squared_error(logits: Tensor, labels: Tensor) -> Tensor:
    return squared_error(logits.sigmoid(), labels)


def _pictures(title: str, images: Tensor, *, signed: bool = False) -> Pictures:
    if len(images) > MOST_PICTURES:
        title += f" (the first {MOST_PICTURES} of {len(images)})"
    return Pictures(title, images[:MOST_PICTURES].detach().cpu().numpy(), signed=signed)
