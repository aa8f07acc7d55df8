from django.db import models

from apps.experiments.models import Experiment, Run
from apps.robustness.models import Report
from apps.teams.models import TeamOwned


class Reproduction(TeamOwned):
    """Marks an experiment as the runs of one paper on one of its datasets."""

    paper = models.CharField(max_length=40)
    data = models.CharField(max_length=40)
    experiment = models.OneToOneField(Experiment, models.CASCADE, related_name="reproduction")

    def __str__(self) -> str:
        return f"{self.paper} on {self.data}"


class Trials(models.Model):
    """Links a reproduction's run to the report that puts it through the distortion protocol."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="trials")
    report = models.OneToOneField(Report, models.CASCADE, related_name="trials")

    def __str__(self) -> str:
        return f"Trials of {self.run}"
