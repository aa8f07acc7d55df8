"""Getting an account, and signing in to it."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare

from apps.teams.access import Request
from apps.teams.forms import NewOwnerForm, SignInForm
from apps.teams.models import Team, User
from apps.teams.services import account_create, first_account_create, first_account_token
from apps.teams.signing_in import sign_in_and_go
from apps.teams.throttle import Limit, client_address

SIGN_UPS = Limit("new accounts from this address", most=100, minutes=60)


class SignIn(LoginView):
    template_name = "teams/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(
            has_accounts=User.objects.exists(), open_sign_up=settings.OPEN_SIGN_UP, **context
        )

    def form_invalid(self, form: Any) -> HttpResponse:
        status = 429 if form.has_error(NON_FIELD_ERRORS, "throttled") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)

    def form_valid(self, form: Any) -> HttpResponse:
        return sign_in_and_go(self.request, form.get_user(), self.get_success_url())


@login_not_required
def first_account(request: Request, token: str) -> HttpResponse:
    expected = first_account_token()
    if expected is None:
        return redirect("home:index")
    if not constant_time_compare(token, expected):
        raise Http404
    return _new_owner(request, "Make the first account", first_account_create)


@login_not_required
def sign_up(request: Request) -> HttpResponse:
    if not settings.OPEN_SIGN_UP:
        return redirect("teams:sign_in")
    if request.method == "POST":
        SIGN_UPS.spend(client_address(request))
    return _new_owner(request, "Make an account", account_create)


def _new_owner(request: HttpRequest, title: str, create: Callable[..., Team]) -> HttpResponse:
    form = NewOwnerForm(request.POST or None)
    if not form.is_valid():
        return render(request, "teams/sign_up.html", {"form": form, "title": title})
    user = form.save(commit=False)
    team = create(user=user, team_name=form.cleaned_data["team_name"])
    return sign_in_and_go(request, user, team.get_absolute_url())
