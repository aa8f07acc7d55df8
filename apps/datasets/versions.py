"""Storing a dataset's images as a version, and opening them again."""

import tempfile
from functools import lru_cache

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.dispatch import Signal

from apps.common.files import arrays_load, arrays_store, file_path, file_store
from apps.datasets.models import DatasetVersion, TeamDataset
from apps.teams.models import User
from ocrsite.ml.dataset import Dataset

version_created = Signal()
"""Sent with `version`, inside the transaction that adds it."""


def version_store(data: Dataset, *, same_pixels_as: DatasetVersion | None = None) -> DatasetVersion:
    """Write the files, outside any transaction, and return an unsaved row for `version_add`."""
    if same_pixels_as:
        pixels = same_pixels_as.pixels.name
    else:
        with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as file:
            np.save(file, data.images)
            pixels = file_store(file, ".npy")
    return DatasetVersion(
        pixels=pixels,
        index=arrays_store(labels=data.labels, split=data.split, hashes=data.hashes),
        classes=list(data.classes),
        counts=data.counts().tolist(),
        height=data.images.shape[1],
        width=data.images.shape[2],
    )


@transaction.atomic
def version_add(
    *, version: DatasetVersion, dataset: TeamDataset, user: User | None
) -> DatasetVersion:
    """Make a stored version the dataset's next."""
    TeamDataset.objects.select_for_update().get(pk=dataset.pk)
    version.number = dataset.versions.aggregate(last=Max("number", default=0))["last"] + 1
    version.dataset, version.team, version.created_by = dataset, dataset.team, user
    version.save()
    version_created.send(DatasetVersion, version=version)
    return version


def version_open(version: DatasetVersion) -> Dataset:
    """The version's images, memory-mapped. The arrays are shared, so never write to them."""
    return stored_open(version.pixels.name, version.index.name, tuple(version.classes))


@lru_cache(maxsize=8)
def stored_open(pixels: str, index: str, classes: tuple[str, ...]) -> Dataset:
    """What `version_store` wrote under these two names, whether or not it is a version yet."""
    arrays = arrays_load(index)
    images = np.load(file_path(pixels), mmap_mode="r")
    data = Dataset(images, arrays["labels"], arrays["split"], classes)
    vars(data)["hashes"] = arrays["hashes"]  # Fills the cached property.
    return data
