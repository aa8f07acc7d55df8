"""Storing a trained model in the zoo, and opening it again. PyTorch loads only when one is used."""

from functools import lru_cache
from typing import TYPE_CHECKING

from apps.common.files import file_path, file_store
from apps.zoo.models import ZooModel
from ocrsite.ml import load_model

if TYPE_CHECKING:
    from ocrsite.ml.model import TrainedModel


def model_store(trained: TrainedModel) -> ZooModel:
    """Write the file, and return an unsaved row that still needs its team and its name."""
    from ocrsite.ml import modelfile

    content = modelfile.dumps(trained)
    return ZooModel(
        file=file_store(content, ".safetensors"),
        size_bytes=len(content),
        family=trained.classifier.family,
        classes=list(trained.classes),
        provenance=trained.provenance.model_dump(mode="json"),
        holds_training_images=trained.classifier.holds_training_images,
    )


def model_open(model: ZooModel) -> TrainedModel:
    """The model on the CPU. It is cached and shared between threads, so never change it."""
    return _open(model.file.name)


@lru_cache(maxsize=8)
def _open(name: str) -> TrainedModel:
    return load_model(file_path(name))
