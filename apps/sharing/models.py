from typing import Self
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from apps.experiments.models import Experiment
from apps.robustness.models import Report
from apps.teams.models import Membership
from apps.teams.secrets import secret_new
from apps.zoo.models import ZooModel

Shareable = Experiment | Report | ZooModel
KINDS: dict[str, type[Shareable]] = {"experiment": Experiment, "report": Report, "model": ZooModel}
"""Each kind is also the name of the field in which a `Link` holds it."""


class LinkQuerySet(models.QuerySet["Link"]):
    def open(self) -> Self:
        unexpired = self.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()))
        return unexpired.select_related(*KINDS)


class Link(models.Model):
    """Shows one thing to whoever has the secret, for as long as its maker is in the team."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    secret = models.CharField(max_length=32, unique=True, default=secret_new)
    maker = models.ForeignKey(Membership, models.CASCADE, related_name="links")
    note = models.CharField(max_length=100, blank=True, help_text="Whom it is meant for.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)

    experiment = models.ForeignKey(Experiment, models.CASCADE, null=True, related_name="links")
    report = models.ForeignKey(Report, models.CASCADE, null=True, related_name="links")
    model = models.ForeignKey(ZooModel, models.CASCADE, null=True, related_name="links")

    objects = LinkQuerySet.as_manager()

    class Meta:
        verbose_name = "sharing link"

    def __str__(self) -> str:
        return f"For {self.note}" if self.note else "A link"

    def get_absolute_url(self) -> str:
        return reverse("sharing:entrance", args=[self.secret])

    @property
    def kind(self) -> str:
        return next(kind for kind in KINDS if getattr(self, f"{kind}_id"))

    @property
    def thing(self) -> Shareable:
        return getattr(self, self.kind)
