from django.db import transaction
from django.utils.crypto import get_random_string, salted_hmac
from django.utils.text import slugify

from apps.common.errors import ConflictError
from apps.teams.models import Role, Team, User
from apps.teams.signals import first_account_created, team_created


def first_account_token() -> str | None:
    """The secret of the link that makes the first account; there is none once that exists."""
    if User.objects.exists():
        return None
    return salted_hmac("ocrsite.first-account", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def first_account_create(*, user: User, team_name: str) -> Team:
    """Save `user` as the owner of a first team."""
    if User.objects.exists():
        raise ConflictError("The first account has been made already. Sign in instead.")
    user.save()
    team = team_create(name=team_name, user=user)
    first_account_created.send(Team, team=team, user=user)
    return team


@transaction.atomic
def team_create(*, name: str, user: User) -> Team:
    slug = slugify(name)[:40] or "team"
    if Team.objects.filter(slug=slug).exists():
        slug += "-" + get_random_string(6).lower()
    team = Team.objects.create(name=name, slug=slug)
    team.memberships.create(user=user, role=Role.OWNER)
    team_created.send(Team, team=team, user=user)
    return team
