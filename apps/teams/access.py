"""How views and services find a team's things. Another team's is a 404, like a missing one."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from apps.teams.models import Membership, Role, Team, TeamOwned, User


class Request(HttpRequest):
    """A request as views get it. `user` is anonymous only where `shared` is set."""

    user: User
    htmx: HtmxDetails
    shared: TeamOwned | None
    """What the sharing link that this request came through shows."""
    membership: Membership | None
    """The user's place in the team whose thing the view has found."""


def find_team(request: Request, slug: str, *, at_least: Role = Role.VIEWER) -> Team:
    memberships = Membership.objects.filter(user=request.user.pk).select_related("team")
    request.membership = get_object_or_404(memberships, team__slug=slug)
    _check(request.membership.role, at_least)
    return request.membership.team


def find[OwnedT: TeamOwned](
    request: Request,
    rows: type[OwnedT] | QuerySet[OwnedT],
    pk: UUID,
    *,
    at_least: Role = Role.VIEWER,
) -> OwnedT:
    """The row, if the user's team or the request's sharing link shows it."""
    among: Any = rows if isinstance(rows, QuerySet) else rows.objects
    if request.shared:
        _check(Role.VIEWER, at_least)
        return get_object_or_404(among.shared_with(request.shared), pk=pk)
    row = get_object_or_404(among.visible_to(request.user), pk=pk)
    request.membership = request.user.memberships.select_related("team").get(team=row.team_id)
    _check(request.membership.role, at_least)
    row.team = request.membership.team
    return row


def shareable[ViewT: Callable[..., Any]](view: ViewT) -> ViewT:
    """Let sharing links reach this view. It must store nothing, and look rows up with `find`."""
    view.shareable = True  # type: ignore[attr-defined]
    return view


def require_role(*, user: User, team: Team, at_least: Role) -> Membership:
    membership = team.memberships.filter(user=user).first()
    if membership is None:
        raise PermissionDenied("This is for the team's own people.")
    _check(membership.role, at_least)
    return membership


def require_may_delete(*, thing: TeamOwned, user: User) -> None:
    is_creator = thing.created_by_id == user.pk
    membership = require_role(user=user, team=thing.team, at_least=Role.MEMBER)
    if not (is_creator or membership.role == Role.OWNER):
        raise PermissionDenied("Only whoever made it, or an owner of the team, can delete it.")


def last_membership(user: User) -> Membership | None:
    """The user's place in the team that they last switched to, or else in their first."""
    memberships = user.memberships.select_related("team").order_by("pk")
    return memberships.filter(team=user.last_team_id).first() or memberships.first()


def _check(role: int, at_least: Role) -> None:
    if role < at_least:
        raise PermissionDenied(f"This needs the role of {at_least.label.lower()} in the team.")
