from django.db import IntegrityError, transaction
from django.utils.crypto import get_random_string, salted_hmac
from django.utils.text import slugify

from apps.common.errors import ConflictError
from apps.teams.access import require_role
from apps.teams.models import Membership, Role, Team, User
from apps.teams.signals import first_account_created, team_created


def first_account_token() -> str | None:
    """The secret of the link that makes the first account; there is none once that exists."""
    if User.objects.exists():
        return None
    return salted_hmac("ocrsite.first-account", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def first_account_create(*, user: User, team_name: str) -> Team:
    if User.objects.exists():
        raise ConflictError("The first account has been made already. Sign in instead.")
    team = account_create(user=user, team_name=team_name)
    first_account_created.send(Team, team=team, user=user)
    return team


@transaction.atomic
def account_create(*, user: User, team_name: str) -> Team:
    """Save `user` as the owner of a new team."""
    user_save(user)
    return team_create(name=team_name, user=user)


def user_save(user: User) -> None:
    try:
        user.save()
    except IntegrityError as error:
        raise ConflictError("That username has just been taken. Choose another.") from error


@transaction.atomic
def team_create(*, name: str, user: User) -> Team:
    slug = slugify(name)[:40] or "team"
    team, is_new = Team.objects.get_or_create({"name": name}, slug=slug)
    if not is_new:
        team = Team.objects.create(name=name, slug=f"{slug}-{get_random_string(6).lower()}")
    team.memberships.create(user=user, role=Role.OWNER)
    team_created.send(Team, team=team, user=user)
    return team


def team_rename(*, team: Team, user: User, name: str) -> None:
    """The slug stays, so that addresses keep working."""
    require_role(user=user, team=team, at_least=Role.OWNER)
    team.name = name
    team.save(update_fields=["name"])


def team_switch(*, team: Team, user: User) -> None:
    """Make this the team that the user comes back to."""
    if user.last_team_id != team.pk:
        user.last_team = team
        user.save(update_fields=["last_team"])


def team_lock(team: Team) -> None:
    """Until the transaction ends, make other changes to the team's people wait."""
    Team.objects.select_for_update(no_key=True).get(pk=team.pk)


@transaction.atomic
def member_set_role(*, member: Membership, user: User, role: Role) -> None:
    team_lock(member.team)
    require_role(user=user, team=member.team, at_least=Role.OWNER)
    Membership.objects.filter(pk=member.pk).update(role=role)
    if role < Role.OWNER:
        member.invitations.all().delete()
    _require_an_owner(member.team)


@transaction.atomic
def member_remove(*, member: Membership, user: User) -> None:
    """Their invitations, sharing links and tokens go too, since each names the membership."""
    team_lock(member.team)
    if member.user != user:
        require_role(user=user, team=member.team, at_least=Role.OWNER)
    Membership.objects.filter(pk=member.pk).delete()
    _require_an_owner(member.team)


def _require_an_owner(team: Team) -> None:
    if not team.memberships.filter(role=Role.OWNER).exists():
        raise ConflictError("A team needs an owner. Make someone else an owner first.")
