"""From a dataset and a recipe to a calibrated model, the same way for every family."""

import time
from importlib.metadata import version

import numpy as np
import torch

from ocrsite.ml.calibration import fit_temperature
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.errors import TrainingError
from ocrsite.ml.families import Recipe
from ocrsite.ml.form import measure_form
from ocrsite.ml.model import Provenance, TrainedModel
from ocrsite.ml.progress import Monitor
from ocrsite.ml.tensors import best_device
from ocrsite.ml.training_data import TrainingData

LIBRARIES = {name: version(name) for name in ("ocrsite", "torch", "numpy", "scikit-learn")}


def train(
    dataset: Dataset,
    recipe: Recipe,
    *,
    seed: int = 0,
    per_class: int | None = None,
    monitor: Monitor | None = None,
    device: torch.device | None = None,
) -> TrainedModel:
    """Fit `recipe` without looking at the test split. On a CPU, one seed gives one result."""
    started = time.perf_counter()
    device = device or best_device()
    torch.manual_seed(seed)
    try:
        data = TrainingData.of(dataset, device, per_class)
        classifier = recipe.family(recipe.config.resolve(data.size), data.size).to(device)
        held_out = classifier.fit(data, monitor or Monitor())
    except torch.OutOfMemoryError as error:
        raise TrainingError(
            "The GPU ran out of memory. Try a smaller batch or network, or smaller images."
        ) from error
    if not held_out.scores.isfinite().all():
        raise TrainingError("Training diverged. Try a lower learning rate.")
    form = measure_form(data.examples.images.squeeze(1).cpu().numpy())
    temperature = fit_temperature(held_out)
    provenance = Provenance(
        recipe=recipe.name,
        seed=seed,
        device=torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU",
        libraries=LIBRARIES,
        train_seconds=time.perf_counter() - started,
        validation_accuracy=held_out.accuracy,
    )
    seen = np.unique(data.hashes)
    return TrainedModel(classifier.eval(), data.classes, form, temperature, seen, provenance)
