from django.db import models

from apps.jobs.models import Job


class Checkup(models.Model):
    """What is wrong with a version. `findings` and `counts` are empty until the job is done."""

    version = models.OneToOneField("DatasetVersion", models.CASCADE, related_name="checkup")
    job = models.OneToOneField(Job, models.CASCADE, related_name="checkup")
    findings = models.FileField(blank=True)
    counts = models.JSONField(default=dict, help_text="The size of each finding that is not empty.")

    def __str__(self) -> str:
        return f"The check-up of {self.version}"
