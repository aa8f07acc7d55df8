from django.db import models
from django.urls import reverse

from apps.datasets.models import DatasetVersion
from apps.jobs.models import Job
from apps.teams.models import TeamOwned
from apps.zoo.models import ZooModel
from ocrsite.ml.statistics import wilson_interval


class Experiment(TeamOwned):
    """A named set of runs on one dataset version."""

    name = models.CharField(max_length=200)
    version = models.ForeignKey(DatasetVersion, models.CASCADE, related_name="experiments")
    notes = models.TextField(blank=True, max_length=20_000)
    tags = models.CharField(max_length=300, blank=True, help_text="Separated by commas.")

    class Meta:
        indexes = [models.Index(fields=["team", "-created_at"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("experiments:experiment_detail", args=[self.pk])

    @property
    def tag_list(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, self.tags.split(",")))))


class Run(TeamOwned):
    """One recipe trained with one seed. Its results outlive its model."""

    shared_as = "experiment"

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.CASCADE, related_name="run")
    name = models.CharField(max_length=200)
    notes = models.TextField(blank=True, max_length=20_000)

    recipe = models.CharField(max_length=60)
    settings = models.JSONField(default=dict, help_text="Those given in place of the recipe's.")
    config = models.JSONField(help_text="Every setting, with those derived from the data.")
    seed = models.PositiveIntegerField()
    per_class = models.PositiveIntegerField(null=True)
    training_images = models.PositiveIntegerField()
    start_from = models.ForeignKey(
        ZooModel, models.SET_NULL, null=True, related_name="fine_tunings"
    )
    start_from_name = models.CharField(max_length=200, blank=True)

    model = models.OneToOneField(ZooModel, models.SET_NULL, null=True, related_name="run")
    curves = models.JSONField(default=list, help_text="The points that were streamed.")
    scores = models.FileField(blank=True, help_text="Each test image's output vector.")
    answers = models.FileField(blank=True, help_text="All of `scores` that comparing needs.")
    test_key = models.CharField(max_length=32, blank=True, help_text="Names the images and labels.")
    tested = models.PositiveIntegerField(default=0)
    left_out = models.PositiveIntegerField(
        default=0, help_text="Test images that were no fair test."
    )
    accuracy = models.FloatField(null=True)
    validation_accuracy = models.FloatField(null=True)
    train_seconds = models.FloatField(null=True)
    images_per_s = models.FloatField(null=True)
    size_bytes = models.PositiveBigIntegerField(null=True)

    class Meta:
        indexes = [models.Index(fields=["team", "-created_at"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("experiments:run_detail", args=[self.pk])

    @property
    def error(self) -> float | None:
        return None if self.accuracy is None else 1 - self.accuracy

    @property
    def validation_error(self) -> float | None:
        return None if self.validation_accuracy is None else 1 - self.validation_accuracy

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        return wilson_interval(round((self.accuracy or 0) * self.tested), self.tested)

    @property
    def error_interval(self) -> tuple[float, float]:
        low, high = self.accuracy_interval
        return 1 - high, 1 - low


class Comment(TeamOwned):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="comments")
    text = models.TextField(max_length=5000)

    def __str__(self) -> str:
        return self.text
