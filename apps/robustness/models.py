from django.db import models
from django.urls import reverse

from apps.datasets.models import DatasetVersion
from apps.jobs.models import Job
from apps.teams.models import TeamOwned
from apps.zoo.models import ZooModel


class Report(TeamOwned):
    """Models measured under distortions. It has no `file` until its job is done."""

    name = models.CharField(max_length=200)
    version = models.ForeignKey(DatasetVersion, models.CASCADE, related_name="reports")
    job = models.OneToOneField(Job, models.CASCADE, related_name="report")
    plan = models.JSONField(help_text="An `ocrsite.ml.robustness.plan.Plan`.")
    file = models.FileField(blank=True, help_text="The numbers, and every model's every answer.")

    class Meta:
        indexes = [models.Index(fields=["team", "-created_at"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("robustness:report_detail", args=[self.pk])


class Entry(models.Model):
    """A model's place in a report. Its results outlive the model."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="entries")
    model = models.ForeignKey(ZooModel, models.SET_NULL, null=True, related_name="report_entries")
    name = models.CharField(max_length=210)
    place = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["place"]
        constraints = [models.UniqueConstraint("report", "place", name="one_entry_a_place")]

    def __str__(self) -> str:
        return self.name
