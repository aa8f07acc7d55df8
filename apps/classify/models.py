from django.db import models
from django.urls import reverse

from apps.jobs.models import Job
from apps.teams.models import TeamOwned
from apps.zoo.models import ZooModel


class Batch(TeamOwned):
    """Many photos, read by a worker. `photos` is empty until the job is done."""

    name = models.CharField(max_length=200)
    model = models.ForeignKey(ZooModel, models.SET_NULL, null=True, related_name="batches")
    single = models.BooleanField(help_text="Each photo holds one character.")
    job = models.OneToOneField(Job, models.CASCADE, related_name="batch")
    upload = models.FileField(blank=True, help_text="Kept only until it has been read.")

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("classify:batch_detail", args=[self.pk])


class BatchPhoto(models.Model):
    """The answer for one file of a batch."""

    class Verdict(models.TextChoices):
        SURE = "sure"
        NOT_SURE = "not-sure", "Not sure"
        NOTHING = "nothing", "Nothing found"
        FAILED = "failed", "Could not be read"

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="photos")
    file = models.TextField()
    text = models.TextField(blank=True)
    confidence = models.FloatField(null=True)
    verdict = models.CharField(max_length=10, choices=Verdict)
    error = models.TextField(blank=True)
    thumbnail = models.TextField(blank=True, help_text="A data: address.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.file
