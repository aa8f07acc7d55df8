"""From a dataset and a recipe to a calibrated model, the same way for every family."""

import time
from dataclasses import replace
from importlib import import_module
from importlib.metadata import version

import numpy as np
import torch

from ocrsite.ml.calibration import fit_temperature
from ocrsite.ml.dataset import Dataset, DataSize
from ocrsite.ml.errors import TrainingError
from ocrsite.ml.evaluation import match_classes
from ocrsite.ml.families import Config, Recipe
from ocrsite.ml.form import conform, measure_form
from ocrsite.ml.model import Provenance, TrainedModel
from ocrsite.ml.progress import Monitor
from ocrsite.ml.tensors import best_device, keep_freed_memory, to_tensor
from ocrsite.ml.training_data import TrainingData

LIBRARIES = {name: version(name) for name in ("ocrsite", "torch", "numpy", "scikit-learn")}


def train(
    dataset: Dataset,
    recipe: Recipe,
    *,
    seed: int = 0,
    per_class: int | None = None,
    start_from: TrainedModel | None = None,
    monitor: Monitor | None = None,
    device: torch.device | None = None,
) -> TrainedModel:
    """Fit `recipe` without looking at the test split. On a CPU, one seed gives one result.

    A model to `start_from` passes on its architecture, its image size, its weights, and the
    record of the images that it has seen. Its classes need not be the dataset's.
    """
    for module in recipe.family.lazy_imports:
        import_module(module)
    started = time.perf_counter()
    device = device or best_device()
    keep_freed_memory()
    torch.manual_seed(seed)
    try:
        data = TrainingData.of(dataset, device, per_class)
        config = settings_for(recipe, data.size, start_from)
        pixels = data.examples.images.squeeze(1).cpu().numpy()
        if start_from and pixels.shape[1:] != (start_from.form.height, start_from.form.width):
            form = start_from.form
            images = to_tensor(conform(pixels, form), device)
            data = replace(data, examples=replace(data.examples, images=images))
        else:
            form = measure_form(pixels)
        classifier = recipe.family(config, data.size).to(device)
        if start_from:
            rows = torch.from_numpy(match_classes(data.classes, start_from.classes))
            classifier.start_from(start_from.classifier, rows)
        held_out = classifier.fit(data, monitor or Monitor())
    except torch.OutOfMemoryError as error:
        raise TrainingError(
            "The GPU ran out of memory. Try a smaller batch or network, or smaller images."
        ) from error
    if not held_out.scores.isfinite().all():
        raise TrainingError("Training diverged. Try a lower learning rate.")
    temperature = fit_temperature(held_out)
    seen = np.union1d(data.hashes, start_from.seen) if start_from else np.unique(data.hashes)
    provenance = Provenance(
        recipe=recipe.name,
        seed=seed,
        device=torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU",
        libraries=LIBRARIES,
        train_seconds=time.perf_counter() - started,
        validation_accuracy=held_out.accuracy,
    )
    return TrainedModel(classifier.eval(), data.classes, form, temperature, seen, provenance)


def settings_for(recipe: Recipe, size: DataSize, start_from: TrainedModel | None = None) -> Config:
    """The settings that `train` would use on data of this size, or an `InputError`."""
    if start_from is None:
        return recipe.config.resolve(size)
    size = replace(size, height=start_from.form.height, width=start_from.form.width)
    return recipe.config.starting_from(start_from.classifier.config).resolve(size)
