from django.db import models

from apps.experiments.models import Experiment


class AwaitedReport(models.Model):
    """Marks the demonstration's experiment until its report has been queued."""

    experiment = models.OneToOneField(Experiment, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"The report of {self.experiment}"
