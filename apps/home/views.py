from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.vary import vary_on_headers

from apps.home import selectors
from apps.teams.access import Request, find_team, last_membership
from apps.teams.services import team_switch


def index(request: Request) -> HttpResponse:
    membership = last_membership(request.user)
    return redirect(membership.team if membership else "teams:team_create")


@vary_on_headers("HX-Request")
def team_home(request: Request, team: str) -> HttpResponse:
    found = find_team(request, team)
    context = {
        "work": selectors.work_under_way(found),
        "best_models": selectors.best_models(found),
        "activity": selectors.recent_activity(found),
    }
    if request.htmx:
        return render(request, "home/team.html#overview", context)
    team_switch(team=found, user=request.user)
    return render(request, "home/team.html", context)
