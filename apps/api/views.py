"""The page on which people make and revoke their own tokens."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.api.forms import TokenForm
from apps.api.models import Token, TokenQuerySet
from apps.api.services import token_create
from apps.teams.access import Request, find_team
from apps.teams.addresses import public_url
from apps.teams.models import Team


@never_cache
def token_list(request: Request, team: str) -> HttpResponse:
    found = find_team(request, team)
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        secret = token_create(team=found, user=request.user, **form.cleaned_data)
        form = TokenForm()
    context = {
        "form": form,
        "secret": secret,
        "tokens": _own_tokens(request, found).valid().order_by("-created_at"),
        "example": public_url(request, reverse("api:dataset_list", args=[team])),
    }
    return render(request, "api/token_list.html", context)


@require_POST
def token_revoke(request: Request, team: str, pk: UUID) -> HttpResponse:
    _own_tokens(request, find_team(request, team)).filter(pk=pk).delete()
    return redirect("api:token_list", team)


def _own_tokens(request: Request, team: Team) -> TokenQuerySet:
    return Token.objects.filter(membership__user=request.user, membership__team=team)
