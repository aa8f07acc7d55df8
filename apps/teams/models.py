import unicodedata
from typing import Any, ClassVar, Self
from uuid import uuid4

from django.contrib.auth.models import AbstractUser, AnonymousUser, UserManager
from django.db import models
from django.urls import reverse
from django.utils import timezone


def fold(username: str) -> str:
    """The same for names that differ only in case, as a phone's keyboard makes them."""
    return unicodedata.normalize("NFKC", username).casefold()


class Users(UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(folded_name=fold(username or ""))


class User(AbstractUser):
    folded_name = models.TextField(unique=True, editable=False)
    last_team = models.ForeignKey("Team", models.SET_NULL, null=True, related_name="+")

    objects: ClassVar[Users] = Users()

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_name = fold(self.username)
        super().save(*args, **kwargs)

    @property
    def teams(self) -> models.QuerySet[Team]:
        return Team.objects.filter(memberships__user=self).order_by("name")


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


class Invitation(models.Model):
    """A link that lets one person into its maker's team, while the maker owns that team."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    maker = models.ForeignKey(Membership, models.CASCADE, related_name="invitations")
    secret_hash = models.CharField(max_length=64, unique=True)
    role = models.PositiveSmallIntegerField(choices=Role)
    note = models.CharField(max_length=100, blank=True, help_text="Whom it is meant for.")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.note or "An invitation"


class Tally(models.Model):
    """How much of a `throttle.Limit` someone has used."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.count} until {self.expires_at}"


class TeamQuerySet[OwnedT: TeamOwned](models.QuerySet[OwnedT]):
    """Permission is a filter, so that forbidden rows are never loaded."""

    def visible_to(self, user: User | AnonymousUser) -> Self:
        if not user.is_authenticated:
            return self.none()
        return self.filter(team__in=user.memberships.values("team"))

    def shared_with(self, shared: TeamOwned) -> Self:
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
