"""What a link's visitor gets: the site's own `@shareable` views, below the link's address.

The address is made the script prefix, so every URL that such a view reverses stays below it.
"""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import get_script_prefix, resolve, set_script_prefix
from django.views.decorators.cache import never_cache

from apps.sharing.models import Link


@login_not_required
@never_cache
def visit(request: Any, secret: str, path: str = "") -> HttpResponseBase:
    # Even for a member, who should see exactly what the link shows to others.
    request.user = AnonymousUser()
    link = get_object_or_404(Link.objects.open(), secret=secret)
    request.shared = link.thing
    site_prefix = get_script_prefix()
    set_script_prefix(link.get_absolute_url())
    try:
        response = _answer(request, path) if path else redirect(link.thing)
    finally:
        set_script_prefix(site_prefix)
    response["X-Robots-Tag"] = "noindex"
    return response


def _answer(request: Any, path: str) -> HttpResponseBase:
    match = request.resolver_match = resolve(f"/{path}")
    if not getattr(match.func, "shareable", False):
        raise Http404
    return match.func(request, *match.args, **match.kwargs)
