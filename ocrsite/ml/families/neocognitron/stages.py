"""The stages below the top one: from the retina to the last C-layer."""

from collections.abc import Iterator, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ocrsite.ml.batches import at_once
from ocrsite.ml.families.neocognitron.cells import CLayer, SLayer, TurningCLayer
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.neocognitron.learning import (
    compete,
    join_similar,
    reinforce,
    strong_patches,
)
from ocrsite.ml.families.neocognitron.stacks import stack_of
from ocrsite.ml.families.neocognitron.templates import TEMPLATES

CELLS_AT_ONCE = 800_000
"""The cells of the widest layer that are computed together, few enough to stay in cache."""


class Stages(nn.Module):
    def __init__(self, config: NeocognitronConfig) -> None:
        super().__init__()
        self.config = config
        m = config.orientations
        self.s: list[SLayer] = []
        self.c: list[CLayer] = []
        inputs = 1
        for index, (field, side) in enumerate(zip(config.fields, config.sides, strict=True)):
            s_planes, c_planes = config.s_stacks[index] * m, config.joined_stacks[index] * m
            shape = (s_planes, c_planes, config.s_sides[index], side, config.activation)
            is_last = index == len(config.fields) - 1
            self.s.append(SLayer(inputs, s_planes, field, config.lateral[index]))
            self.c.append(TurningCLayer(*shape, m) if is_last else CLayer(*shape))
            self.add_module(f"S{index + 1}", self.s[-1])
            self.add_module(f"C{index + 1}", self.c[-1])
            inputs = c_planes
        widest = max(
            k * m * side**2 for k, side in zip(config.s_stacks, config.s_sides, strict=True)
        )
        self.at_once = max(1, CELLS_AT_ONCE // widest)

    def forward(self, retinas: Tensor, turns: Sequence[int] = (0,)) -> Tensor:
        """The top stage's views of retinas (N, 1, R, R): unit vectors (N, turns, D)."""
        *lower, last = self.children()
        assert isinstance(last, TurningCLayer)
        views = []
        for activity in retinas.split(at_once(self.at_once, retinas)):
            for layer in lower:
                activity = layer(activity)
            c = last.turned_back(activity, turns)
            views.append(F.normalize(c.movedim(2, -1).flatten(2), dim=2))
        return torch.cat(views)

    def activity(self, retinas: Tensor) -> dict[str, Tensor]:
        """Every layer's planes (N, planes, side, side), by the layer's name."""
        planes = {}
        for name, layer in self.named_children():
            planes[name] = retinas = layer(retinas)
        return planes

    def learn(self, retinas: Tensor) -> Iterator[int]:
        """Learn layer by layer, with no labels. Yield a stage's index as its weights change."""
        config, c = self.config, retinas
        for index, (s_layer, c_layer) in enumerate(zip(self.s, self.c, strict=True)):
            for patterns in self._teaching_patterns(index, c):
                reinforce(s_layer, patterns.flatten(0, 1), config.thresholds[index], config)
                yield index
            c_layer.joins.copy_(
                join_similar(patterns, s_layer.falloff, config.joined_stacks[index])
            )
            c = torch.cat([c_layer(s_layer(batch)) for batch in c.split(self.at_once)])

    def _teaching_patterns(self, index: int, c: Tensor) -> Iterator[Tensor]:
        """Ever better patterns (K, M, planes, f, f) for a stage whose input is `c`."""
        config, layer = self.config, self.s[index]
        stacks, m = config.s_stacks[index], config.orientations
        if index == 0:
            yield TEMPLATES[config.templates](stacks, m, config.fields[0]).to(c)
            return
        for patterns in compete(strong_patches(layer, c), layer.falloff, stacks, m):
            yield stack_of(patterns, m)
