"""What a top stage takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ocrsite.ml.families.neocognitron.attention import Scene
from ocrsite.ml.families.neocognitron.config import NeocognitronConfig
from ocrsite.ml.families.neocognitron.stages import Stages
from ocrsite.ml.training_data import HeldOut, TrainingData

IMAGES_AT_ONCE = 1500
LEAST_HELD_OUT = 200
COST_PER_DEG_BEYOND = 0.05

Advance = Callable[[float], None]
"""Told how much of a piece of work is done, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Reading:
    """All that a top stage makes of N images."""

    scores: Tensor
    """(N, C)."""
    angles_deg: Tensor
    """(N,): how far the winning class's character is turned anticlockwise."""
    by_turn: Tensor
    """(N, turns, C): how well each class fits at each of the config's `turns`."""
    is_pair: Tensor
    """(N,): whether two overlaid characters were seen, which then have the top two scores."""


class Top(nn.Module, ABC):
    """Names what the lower stages see. It is the only part that is shown the labels."""

    def __init__(self, config: NeocognitronConfig, classes: int) -> None:
        super().__init__()
        self.config, self.classes = config, classes

    @property
    def search_attention(self) -> str:
        """The attention with which it looks along the orientation axis."""
        return self.config.attention

    @abstractmethod
    def fit(self, stages: Stages, data: TrainingData, advance: Advance) -> HeldOut: ...

    @abstractmethod
    def read(self, stages: Stages, scene: Scene) -> Reading: ...

    def scores(self, stages: Stages, scene: Scene) -> Tensor:
        """The scores of `read`, which a top stage may have a quicker way to."""
        return self.read(stages, scene).scores

    def embed(self, views: Tensor) -> Tensor:
        """The vectors from which upright views (N, D) are named."""
        return views

    def check(self) -> None:
        """Raise `ValueError` if loaded tensors could fail on some image."""

    def turn_angles_deg(self, device: torch.device) -> Tensor:
        return torch.tensor(self.config.turns, device=device) * self.config.plane_deg

    def prior(self, angles_deg: Tensor) -> Tensor:
        """What an answer at these angles adds to its score: any turn costs, one too far more."""
        beyond_deg = (angles_deg.abs() - self.config.search_deg).relu()
        return -self.config.upright_prior * (angles_deg != 0) - COST_PER_DEG_BEYOND * beyond_deg


def held_out_folds(data: TrainingData) -> Iterator[Tensor]:
    """Masks of as few folds as it takes to hold out enough images for calibration."""
    held = 0
    for fold in data.folds(max(5, len(data.examples) // 2000)):
        if held >= LEAST_HELD_OUT or fold.all():
            return
        held += int(fold.sum())
        yield fold
