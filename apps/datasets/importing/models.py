from typing import Any

from django.db import models
from django.urls import reverse

from apps.datasets.models import TeamDataset
from apps.jobs.models import Job
from apps.teams.models import TeamOwned


class Import(TeamOwned):
    """Files on their way to being a dataset and, once they are one, the record of its source."""

    name = models.CharField(max_length=200)
    credit = models.TextField(blank=True)
    catalogue_key = models.CharField(max_length=40, blank=True)
    source = models.FileField(blank=True, help_text="All the files, as one archive.")
    is_scrubbed = models.BooleanField(default=False, help_text="No photo tells its place.")
    options: models.JSONField[dict[str, Any]] = models.JSONField(default=dict)
    wants_preview = models.BooleanField(default=True)
    job = models.OneToOneField(Job, models.CASCADE, related_name="dataset_import")
    scrub_job = models.OneToOneField(
        Job, models.SET_NULL, null=True, related_name="scrubbed_import"
    )
    outcome: models.JSONField[dict[str, Any]] = models.JSONField(
        default=dict, help_text="The last reading's classes and notes, or its `question`."
    )
    pixels = models.FileField(blank=True, help_text="The last reading, stored as a version is.")
    index = models.FileField(blank=True)
    dataset = models.OneToOneField(TeamDataset, models.CASCADE, null=True, related_name="origin")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("datasets:import_detail", args=[self.pk])

    @property
    def can_be_repeated(self) -> bool:
        return bool(self.dataset_id and self.source and self.is_scrubbed)
