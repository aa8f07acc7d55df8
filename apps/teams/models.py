from typing import ClassVar, Self, TypeVar
from uuid import uuid4

from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.db import models
from django.urls import reverse
from django.utils import timezone


class User(AbstractUser):
    pass


class Team(models.Model):
    name = models.CharField(max_length=80)
    slug = models.SlugField(unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("home:team", args=[self.slug])


class Role(models.IntegerChoices):
    """Each role may do all that the ones below it may."""

    VIEWER = 1
    MEMBER = 2
    OWNER = 3


class Membership(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint("team", "user", name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"


OwnedT = TypeVar("OwnedT", bound="TeamOwned")


class TeamQuerySet(models.QuerySet[OwnedT]):
    """Permission is a filter, so that forbidden rows are never loaded."""

    def visible_to(self, user: User | AnonymousUser) -> Self:
        if not user.is_authenticated:
            return self.none()
        return self.filter(team__in=user.memberships.values("team"))

    def shared_with(self, shared: "TeamOwned") -> Self:
        """The rows that a link to `shared` shows."""
        return self.filter(**{self.model.shared_as: shared.pk})


class TeamOwned(models.Model):
    """Anything that belongs to a team."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    team = models.ForeignKey(Team, models.CASCADE)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[TeamQuerySet[Self]] = TeamQuerySet.as_manager()  # type: ignore[assignment]

    shared_as: ClassVar[str] = "pk"
    """The field that names the thing whose sharing link shows this row too."""

    class Meta:
        abstract = True
