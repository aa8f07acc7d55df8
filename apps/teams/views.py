from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare

from apps.teams.access import Request
from apps.teams.forms import FirstAccountForm
from apps.teams.services import first_account_create, first_account_token


@login_not_required
def first_account(request: Request, token: str) -> HttpResponse:
    expected = first_account_token()
    if expected is None:
        return redirect("home:index")
    if not constant_time_compare(token, expected):
        raise Http404
    form = FirstAccountForm(request.POST or None)
    if not form.is_valid():
        return render(request, "teams/first_account.html", {"form": form})
    user = form.save(commit=False)
    team = first_account_create(user=user, team_name=form.cleaned_data["team_name"])
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect(team)
