"""Making a team, and the page of its members."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.common.forms import cleaned
from apps.teams import services
from apps.teams.access import Request, find_team, last_membership
from apps.teams.addresses import public_url
from apps.teams.forms import InvitationForm, RoleForm, TeamForm
from apps.teams.invitations import invitations_open
from apps.teams.models import Membership, Role, Team
from apps.teams.resets import reset_path_create


def team_create(request: Request) -> HttpResponse:
    form = TeamForm(request.POST or None)
    if form.is_valid():
        return redirect(services.team_create(user=request.user, **form.cleaned_data))
    request.membership = last_membership(request.user)
    return render(request, "teams/team_create.html", {"form": form})


@require_POST
def team_rename(request: Request, team: str) -> HttpResponse:
    found = find_team(request, team, at_least=Role.OWNER)
    services.team_rename(team=found, user=request.user, **cleaned(TeamForm(request.POST)))
    return redirect("teams:member_list", team)


def member_list(request: Request, team: str) -> HttpResponse:
    return members_page(request, find_team(request, team))


def members_page(request: Request, team: Team, **context: object) -> HttpResponse:
    context |= {
        "members": team.memberships.select_related("user").order_by("-role", "user__folded_name"),
        "roles": Role.choices,
        "invitations": invitations_open().filter(maker__team=team),
        "invitation_form": InvitationForm(),
        "team_form": TeamForm(initial={"name": team.name}),
    }
    return render(request, "teams/members.html", context)


@require_POST
def member_set_role(request: Request, team: str, pk: int) -> HttpResponse:
    member = _find_member(request, team, pk)
    role = Role(cleaned(RoleForm(request.POST))["role"])
    services.member_set_role(member=member, user=request.user, role=role)
    messages.success(request, f"The role of {member.user} is now {role.label.lower()}.")
    return redirect("teams:member_list", team)


def member_remove(request: Request, team: str, pk: int) -> HttpResponse:
    return _remove(request, _find_member(request, team, pk))


def team_leave(request: Request, team: str) -> HttpResponse:
    return _remove(request, find_team(request, team).memberships.get(user=request.user))


@require_POST
@never_cache
def member_reset(request: Request, team: str, pk: int) -> HttpResponse:
    member = _find_member(request, team, pk)
    link = public_url(request, reset_path_create(member=member, user=request.user))
    purpose = f"Give this to {member.user}. It sets a new password, once, within a day."
    return members_page(request, member.team, secret=link, purpose=purpose)


def _find_member(request: Request, team: str, pk: int) -> Membership:
    return get_object_or_404(find_team(request, team, at_least=Role.OWNER).memberships, pk=pk)


def _remove(request: Request, member: Membership) -> HttpResponse:
    if request.method != "POST":
        return render(request, "teams/member_remove.html", {"member": member})
    services.member_remove(member=member, user=request.user)
    if member.user == request.user:
        return redirect("home:index")
    messages.success(request, f"{member.user} is no longer in the team.")
    return redirect("teams:member_list", member.team.slug)
