from django.db import models

from apps.teams.models import User


class DraftStep(models.Model):
    """One unsaved `Edit`. A person's steps on a version, in order, are their draft."""

    version = models.ForeignKey("DatasetVersion", models.CASCADE, related_name="draft_steps")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    edit = models.JSONField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"A step by {self.user} on {self.version}"


class SavedEdit(models.Model):
    """The `Edit` that made a version from the one before, for later saves to be carried over."""

    version = models.OneToOneField("DatasetVersion", models.CASCADE, related_name="saved_edit")
    edit = models.JSONField()

    def __str__(self) -> str:
        return f"The edit that made {self.version}"
