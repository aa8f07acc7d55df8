from django.http import HttpResponse
from django.shortcuts import redirect, render

from apps.teams.access import Request, find_team


def index(request: Request) -> HttpResponse:
    membership = request.user.memberships.select_related("team").order_by("pk").first()
    return redirect(membership.team if membership else "teams:team_create")


def team_home(request: Request, team: str) -> HttpResponse:
    find_team(request, team)
    return render(request, "home/team.html")
