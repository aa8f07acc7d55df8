from datetime import timedelta

from django.utils import timezone

from apps.sharing.models import KINDS, Link, Shareable
from apps.teams.access import require_role
from apps.teams.models import Role, User


def link_create(*, thing: Shareable, user: User, days: int | None, note: str = "") -> Link:
    """A link that never expires has no `days`."""
    maker = require_role(user=user, team=thing.team, at_least=Role.MEMBER)
    expires_at = timezone.now() + timedelta(days=days) if days else None
    target = {kind: thing for kind, model in KINDS.items() if isinstance(thing, model)}
    return maker.links.create(note=note, expires_at=expires_at, **target)


def link_revoke(*, link: Link, user: User) -> None:
    require_role(user=user, team=link.maker.team, at_least=Role.MEMBER)
    link.delete()
