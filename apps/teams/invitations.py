"""Links that each let one person into a team. Only their hashes are kept."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.common.errors import ConflictError
from apps.teams.access import require_role
from apps.teams.models import Invitation, Role, Team, User
from apps.teams.secrets import secret_hash, secret_new
from apps.teams.services import team_lock, user_save


def invitations_open() -> QuerySet[Invitation]:
    unexpired = Invitation.objects.filter(expires_at__gt=timezone.now())
    return unexpired.select_related("maker__team", "maker__user").order_by("expires_at")


@transaction.atomic
def invitation_create(*, team: Team, user: User, role: int, days: int, note: str = "") -> str:
    """Return the secret of the link."""
    team_lock(team)
    maker = require_role(user=user, team=team, at_least=Role.OWNER)
    secret = secret_new()
    maker.invitations.create(
        secret_hash=secret_hash(secret),
        role=role,
        note=note,
        expires_at=timezone.now() + timedelta(days=days),
    )
    return secret


def invitation_revoke(*, invitation: Invitation, user: User) -> None:
    require_role(user=user, team=invitation.maker.team, at_least=Role.OWNER)
    invitation.delete()


@transaction.atomic
def invitation_accept(*, invitation: Invitation, user: User) -> None:
    """Let `user` in, who is saved here if the account is new."""
    deleted, _ = invitations_open().filter(pk=invitation.pk).delete()
    if not deleted:
        raise ConflictError("This invitation has just been used or revoked. Ask for another.")
    user.last_team = invitation.maker.team
    user_save(user)
    user.memberships.get_or_create(team=invitation.maker.team, defaults={"role": invitation.role})
