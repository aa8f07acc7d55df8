from django.db import models
from django.urls import reverse

from apps.datasets.models import DatasetVersion
from apps.teams.models import TeamOwned


class ZooModel(TeamOwned):
    """A model file, with what lists need to know of it without opening it."""

    name = models.CharField(max_length=200)
    file = models.FileField()
    size_bytes = models.PositiveBigIntegerField()
    family = models.CharField(max_length=40)
    classes = models.JSONField()
    provenance = models.JSONField()
    holds_training_images = models.BooleanField()
    version = models.ForeignKey(
        DatasetVersion, models.SET_NULL, null=True, related_name="models", help_text="Trained on."
    )
    accuracy = models.FloatField(null=True, help_text="On the test split of `version`.")

    class Meta:
        indexes = [models.Index(fields=["team", "-created_at"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("zoo:model_detail", args=[self.pk])
