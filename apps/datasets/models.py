from django.db import models
from django.urls import reverse

from apps.datasets.editing.models import DraftStep, SavedEdit  # noqa: F401
from apps.datasets.health.models import Checkup  # noqa: F401
from apps.teams.models import TeamOwned
from ocrsite.ml.dataset import DataSize, Split


class TeamDataset(TeamOwned):
    """A name for a line of versions. The images themselves are an `ocrsite.ml.dataset.Dataset`."""

    name = models.CharField(max_length=200)
    credit = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("team", "name", name="one_dataset_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("datasets:dataset_detail", args=[self.pk])


class DatasetVersion(TeamOwned):
    """Labelled images with a fixed split. It never changes: an edit makes the next version."""

    dataset = models.ForeignKey(TeamDataset, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    summary = models.TextField(blank=True, help_text="What changed from the version before.")
    pixels = models.FileField(help_text="One .npy array, which versions may share.")
    index = models.FileField(help_text="An .npz of each image's label, split and hash.")
    classes = models.JSONField()
    counts = models.JSONField(help_text="For each class, its images in each split.")
    height = models.PositiveSmallIntegerField()
    width = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "number", name="one_version_a_number")]

    def __str__(self) -> str:
        return f"{self.dataset} v{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("datasets:version_detail", args=[self.pk])

    @property
    def images(self) -> int:
        return sum(map(sum, self.counts))

    @property
    def test_images(self) -> int:
        return sum(row[Split.TEST] for row in self.counts)

    def training_size(self, per_class: int | None = None) -> DataSize:
        """What `TrainingData.of` would give a fit, known without opening a file."""
        counts = [
            sum(row) - row[Split.TEST] if per_class is None else min(row[Split.TRAIN], per_class)
            for row in self.counts
        ]
        return DataSize(sum(counts), sum(map(bool, counts)), self.height, self.width)
