from django.db import models

from apps.experiments.models import Experiment
from apps.teams.models import TeamOwned


class Reproduction(TeamOwned):
    """Marks an experiment as the runs of one paper on one of its datasets."""

    paper = models.CharField(max_length=40)
    data = models.CharField(max_length=40)
    experiment = models.OneToOneField(Experiment, models.CASCADE, related_name="reproduction")

    def __str__(self) -> str:
        return f"{self.paper} on {self.data}"
