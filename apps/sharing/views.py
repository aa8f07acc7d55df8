"""Making, listing and revoking links."""

from typing import cast
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.sharing import services
from apps.sharing.forms import LinkForm
from apps.sharing.models import KINDS, Link, Shareable
from apps.teams.access import Request, find, find_team
from apps.teams.addresses import public_url
from apps.teams.models import Role

LINKS_A_PAGE = 50


@never_cache
def links(request: Request, kind: str, pk: UUID) -> HttpResponse:
    if kind not in KINDS:
        raise Http404
    thing = cast("Shareable", find(request, KINDS[kind], pk, at_least=Role.MEMBER))
    form = LinkForm(request.POST or None)
    if form.is_valid():
        services.link_create(thing=thing, user=request.user, **form.cleaned_data)
        return redirect("sharing:links", kind, pk)
    context = {"kind": kind, "thing": thing, "form": form}
    return render(request, "sharing/links.html", context | _listing(request, thing.links.open()))


@never_cache
def link_list(request: Request, team: str) -> HttpResponse:
    found = Link.objects.open().filter(maker__team=find_team(request, team, at_least=Role.MEMBER))
    return render(request, "sharing/link_list.html", _listing(request, found))


@require_POST
def link_revoke(request: Request, team: str, pk: UUID) -> HttpResponse:
    found = find_team(request, team, at_least=Role.MEMBER)
    link = get_object_or_404(Link, maker__team=found, pk=pk)
    services.link_revoke(link=link, user=request.user)
    messages.success(request, "The link is revoked, and shows nothing from now on.")
    if "from_list" in request.POST:
        return redirect("sharing:link_list", team)
    return redirect("sharing:links", link.kind, link.thing.pk)


def _listing(request: Request, found: QuerySet[Link]) -> dict[str, object]:
    newest_first = found.select_related("maker__user").order_by("-created_at")
    page = Paginator(newest_first, LINKS_A_PAGE).get_page(request.GET.get("page"))
    return {"page": page, "site": public_url(request, "/").removesuffix("/")}
