"""What every family of classifiers provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self, get_args, get_origin

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from ocrsite.ml.batches import VALUES_AT_ONCE, in_batches
from ocrsite.ml.dataset import DataSize
from ocrsite.ml.errors import InputError
from ocrsite.ml.exhibits import Exhibit, Layer
from ocrsite.ml.progress import Monitor
from ocrsite.ml.tensors import Tensors
from ocrsite.ml.training_data import HeldOut, TrainingData


class Config(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """A family's settings, from which forms, `--set` and the API's schema are generated.

    A field is a number, a bool, a `Literal` of strings or a tuple of those, with a title, a
    description and bounds. `None` stands for "derive it from the data".
    """

    @classmethod
    def is_list(cls, name: str) -> bool:
        kind = cls.model_fields[name].annotation
        return tuple in map(get_origin, (kind, *get_args(kind)))

    def resolve(self, size: DataSize) -> Self:
        """These settings with what was left to the data filled in.

        Raise `InputError`, saying what would fit, if they cannot work on data of this size. It is
        called before a run is queued.
        """
        return self

    def filled(self, **derived: object) -> Self:
        """These settings with the `derived` values in place of those that are `None`."""
        return self.model_copy(
            update={name: value for name, value in derived.items() if getattr(self, name) is None}
        )

    def starting_from(self, source: Config) -> Self:
        """These settings with the architecture of the model that training is to start from."""
        raise InputError("Only a cnn can start from another model.")


def settled[T](setting: T | None) -> T:
    """A setting of a resolved config, in which none is left open."""
    if setting is None:
        raise ValueError("The config is not resolved.")
    return setting


class Classifier[ConfigT: Config](nn.Module, ABC):
    """A family. An instance is built from a resolved config, then either fitted or loaded.

    All that it learns lives in parameters and buffers. A buffer whose shape depends on the data
    starts empty, and takes its unknown lengths from the fit or the file.
    """

    family: ClassVar[str]
    config_type: ClassVar[type[Config]]
    title: ClassVar[str]
    holds_training_images = False
    """Whether the file keeps single images, or features of them that could show them."""
    exports_to_onnx: ClassVar[bool] = False
    lazy_imports: ClassVar[tuple[str, ...]] = ()
    """Modules that only `fit` imports, so that using a model never waits for them."""
    batch_pixels: ClassVar[int] = VALUES_AT_ONCE
    """How much input to score at once, which bounds memory and keeps activations in cache."""

    def __init__(self, config: ConfigT, size: DataSize) -> None:
        super().__init__()
        self.config = config
        self.size = size

    @abstractmethod
    def fit(self, data: TrainingData, monitor: Monitor) -> HeldOut:
        """Learn, drawing on PyTorch's seeded global generators alone.

        Return scores from a validation split or from cross-validation, for calibration.
        """

    @abstractmethod
    def forward(self, images: Tensor) -> Tensor:
        """(N, 1, H, W) float32 in [0, 1] to scores (N, C) that are logits up to a scale."""

    @abstractmethod
    def layers(self) -> list[Layer]:
        """The architecture, from input to output. It needs no fit."""

    def start_from(self, source: Classifier[Any], rows: Tensor) -> None:
        """Take what `source` learned, before a fit. `rows` is each class's index there, or -1."""
        raise NotImplementedError

    def embed(self, images: Tensor) -> Tensor:
        """(N, 1, H, W) float32 images as the vectors (N, D) from which the classes are decided."""
        return self(images)

    def angles_deg(self, images: Tensor) -> Tensor | None:
        """How far each float32 image is turned anticlockwise (N,), if the family estimates it."""
        return None

    def exhibits(self, classes: Sequence[str]) -> list[Exhibit]:
        """What was learned: weights, filters, a regularisation path."""
        return []

    def explain(self, image: Tensor, classes: Sequence[str]) -> list[Exhibit]:
        """What lies behind the answer for one (1, 1, H, W) image: feature maps, neighbours."""
        return []

    def trained_with(self) -> list[str]:
        """The distortions that training added, in words, for a fair robustness report."""
        return []

    def built_in(self) -> list[str]:
        """Any clean-up or search that `forward` does, in words."""
        return []

    def scores(self, images: Tensor) -> Tensor:
        """`forward` over any number of images, uint8 or float."""
        if not len(images):
            return torch.empty(0, self.size.classes, device=images.device)
        return in_batches(self, images, self.batch_pixels)

    def embeddings(self, images: Tensor) -> Tensor:
        """`embed` over any number of images, uint8 or float."""
        return in_batches(self.embed, images, self.batch_pixels)

    def load_tensors(self, tensors: Tensors) -> None:
        """Take the state of a fitted classifier of the same config and size, or raise."""
        for name, own in self.state_dict(keep_vars=True).items():
            given = tensors[name]
            if given.is_floating_point() != own.is_floating_point() or not given.isfinite().all():
                raise ValueError(f"{name} holds the wrong kind of numbers")
            if own.shape == (0,):
                own.resize_(given.shape)
            elif not own.numel():
                own.resize_([side or given.shape[axis] for axis, side in enumerate(own.shape)])
        self.load_state_dict(tensors)
        self.check()

    def check(self) -> None:
        """Raise `ValueError` if loaded tensors could fail on some image: an index out of range."""
