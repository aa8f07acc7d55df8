"""A trained classifier with everything needed to use it and to trust it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel, Field

from ocrsite.ml.arrays import Floats, Hashes, Pixels
from ocrsite.ml.errors import InputError
from ocrsite.ml.exhibits import Exhibit
from ocrsite.ml.families import Classifier
from ocrsite.ml.form import Form, conform
from ocrsite.ml.tensors import to_tensor, to_unit


class Provenance(BaseModel, frozen=True, allow_inf_nan=False, str_max_length=200):
    """How a model came to be."""

    recipe: str
    seed: int
    device: str
    libraries: dict[str, str]
    train_seconds: float = Field(ge=0, le=1e9)
    validation_accuracy: float | None = Field(ge=0, le=1)


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """`seen` holds the sorted hashes of the images that it was trained or validated on."""

    classifier: Classifier[Any]
    classes: tuple[str, ...]
    form: Form
    temperature: float
    seen: Hashes
    provenance: Provenance

    @property
    def device(self) -> torch.device:
        return next(iter(self.classifier.state_dict().values())).device

    def probabilities(self, images: Pixels) -> Floats:
        """(N, H, W) uint8 images of any size, ink bright on black, to probabilities (N, C)."""
        return self.calibrated(self._conformed(images)).cpu().numpy()

    def calibrated(self, images: torch.Tensor) -> torch.Tensor:
        """Probabilities (N, C) for (N, 1, H, W) images of the model's own size and device."""
        return (self.classifier.scores(images).float() / self.temperature).softmax(dim=1)

    def predict(self, images: Pixels) -> list[str]:
        """The likeliest class of each image."""
        return [self.classes[index] for index in self.probabilities(images).argmax(axis=1)]

    def embeddings(self, images: Pixels) -> Floats:
        """The vectors (N, D) from which the model decides, such as a net's last hidden layer."""
        return self.classifier.embeddings(self._conformed(images)).float().cpu().numpy()

    @torch.no_grad()
    def angles_deg(self, images: Pixels) -> Floats | None:
        """How far each character is turned anticlockwise, if the family estimates it."""
        angles = self.classifier.angles_deg(to_unit(self._conformed(images)))
        return None if angles is None else angles.float().cpu().numpy()

    @torch.no_grad()
    def explain(self, image: Pixels) -> list[Exhibit]:
        """What lies behind the answer for one (H, W) image."""
        return self.classifier.explain(to_unit(self._conformed(image[None])), self.classes)

    def _conformed(self, images: Pixels) -> torch.Tensor:
        images = np.asarray(images)
        if images.ndim != 3 or images.dtype != np.uint8:
            raise InputError(
                f"Images must be a uint8 array (N, H, W), not {images.dtype} {images.shape}."
            )
        return to_tensor(conform(images, self.form), self.device)
