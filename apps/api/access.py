"""Who is calling, and finding things for them. A token reaches its own team and no other."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from apps.api.models import Token
from apps.api.services import token_use
from apps.teams import access
from apps.teams.models import Role, Team, TeamOwned


class Request(access.Request):
    auth: Token


class BearerToken(HttpBearer):
    """The only way in. A session cookie counts for nothing, so no other site can forge a call."""

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if found := token_use(token.strip()):
            request.user = found.membership.user
        return found


def has_token(request: HttpRequest) -> bool:
    return BearerToken()(request) is not None


def find_team(request: Request, slug: str, *, at_least: Role = Role.VIEWER) -> Team:
    if slug != (own := request.auth.membership.team.slug):
        raise HttpError(404, f"This token is for the team “{own}”, not “{slug}”.")
    return access.find_team(request, slug, at_least=at_least)


def find[OwnedT: TeamOwned](
    request: Request,
    rows: type[OwnedT] | QuerySet[OwnedT],
    pk: UUID,
    *,
    at_least: Role = Role.VIEWER,
) -> OwnedT:
    team = request.auth.membership.team
    among: Any = rows if isinstance(rows, QuerySet) else rows.objects
    try:
        return access.find(request, among.filter(team=team), pk, at_least=at_least)
    except Http404:
        kind = str(among.model._meta.verbose_name).split()[-1]
        raise HttpError(404, f"The team “{team.slug}” has no {kind} {pk}.") from None
