"""Slowing down guesses at passwords, in a way that cannot keep the account's user out.

A browser in which the user has signed in before is counted apart from all others, so nothing that
a stranger does affects it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from apps.teams.models import User, fold
from apps.teams.throttle import Limit, client_address

COOKIE = "ocrsite_known"
COOKIE_LIFETIME = timedelta(days=365)

FROM_ONE_PLACE = Limit("wrong passwords", most=5, minutes=5)
FROM_ONE_ADDRESS = Limit("wrong passwords from this address", most=50, minutes=5)
FOR_ONE_ACCOUNT = Limit("wrong passwords for this account", most=25, minutes=5)


@contextmanager
def guessing(request: HttpRequest, username: str) -> Iterator[None]:
    """Check a password in this block. The guess counts against the limits if the block raises."""
    name, address = fold(username), client_address(request)
    limits: dict[Limit, tuple[str, ...]]
    if request.get_signed_cookie(COOKIE, None, salt=name):
        limits = {FROM_ONE_PLACE: (name,)}
    else:
        # The narrowest comes first, so that guesses which it refuses use up none of the others.
        limits = {
            FROM_ONE_PLACE: (name, address),
            FROM_ONE_ADDRESS: (address,),
            FOR_ONE_ACCOUNT: (name,),
        }
    for limit, who in limits.items():
        limit.spend(*who)
    yield
    for limit, who in limits.items():
        limit.refund(*who)


def sign_in_and_go(request: HttpRequest, user: User, url: str) -> HttpResponse:
    login(request, user)
    response = redirect(url)
    response.set_signed_cookie(
        COOKIE,
        "yes",
        salt=user.folded_name,
        max_age=COOKIE_LIFETIME,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
