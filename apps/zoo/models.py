from django.db import models
from django.urls import reverse

from apps.datasets.models import DatasetVersion
from apps.jobs.models import Job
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
    built_in = models.BooleanField(default=False, help_text="It ships with ocrsite.")

    class Meta:
        indexes = [models.Index(fields=["team", "-created_at"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("zoo:model_detail", args=[self.pk])

    @property
    def error(self) -> float | None:
        return None if self.accuracy is None else 1 - self.accuracy

    @property
    def validation_error(self) -> float | None:
        accuracy = self.provenance["validation_accuracy"]
        return None if accuracy is None else 1 - accuracy


class ModelEvaluation(TeamOwned):
    """A model scored on a dataset. The figures and `scores` are empty until the job is done."""

    model = models.ForeignKey(ZooModel, models.CASCADE, related_name="evaluations")
    version = models.ForeignKey(DatasetVersion, models.CASCADE, related_name="evaluations")
    job = models.OneToOneField(Job, models.CASCADE, related_name="evaluation")
    every_image = models.BooleanField(help_text="Otherwise only the test split.")
    scores = models.FileField(blank=True)
    images = models.PositiveIntegerField(default=0, help_text="Those that were scored.")
    right = models.PositiveIntegerField(default=0)
    seen_in_training = models.PositiveIntegerField(default=0)
    of_unknown_class = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.model} on {self.version}"

    def get_absolute_url(self) -> str:
        return reverse("zoo:evaluation_detail", args=[self.pk])

    @property
    def error(self) -> float | None:
        return 1 - self.right / self.images if self.images else None


class OnnxExport(models.Model):
    """A job, since tracing takes seconds and disturbs other threads that use PyTorch."""

    model = models.OneToOneField(ZooModel, models.CASCADE, related_name="onnx")
    job = models.OneToOneField(Job, models.CASCADE, related_name="onnx")
    file = models.FileField(blank=True)

    def __str__(self) -> str:
        return f"{self.model} as ONNX"
