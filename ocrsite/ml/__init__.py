"""All of ocrsite's numerics, free of Django."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ocrsite.ml.model import TrainedModel


def load_model(source: str | PathLike[str]) -> TrainedModel:
    """Open a model file, or a built-in model by its name."""
    # Imported here so that this package's light modules can be used without loading PyTorch.
    from ocrsite.ml import modelfile

    return modelfile.load(modelfile.locate(source))
