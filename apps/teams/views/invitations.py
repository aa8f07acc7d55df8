"""Inviting someone, and what they see when they open the link."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.common.forms import cleaned
from apps.teams import invitations
from apps.teams.access import Request, find_team
from apps.teams.addresses import public_url
from apps.teams.forms import InvitationForm, NewUserForm
from apps.teams.models import Invitation, Role
from apps.teams.secrets import secret_hash
from apps.teams.signing_in import sign_in_and_go
from apps.teams.views.members import members_page


@require_POST
@never_cache
def invitation_create(request: Request, team: str) -> HttpResponse:
    found = find_team(request, team, at_least=Role.OWNER)
    choices = cleaned(InvitationForm(request.POST))
    secret = invitations.invitation_create(team=found, user=request.user, **choices)
    link = public_url(request, reverse("teams:invitation", args=[secret]))
    purpose = f"Send this to {choices['note'] or 'whom you invite'}. It lets one person in."
    return members_page(request, found, secret=link, purpose=purpose)


@require_POST
def invitation_revoke(request: Request, team: str, pk: UUID) -> HttpResponse:
    found = find_team(request, team, at_least=Role.OWNER)
    invitation = get_object_or_404(Invitation, maker__team=found, pk=pk)
    invitations.invitation_revoke(invitation=invitation, user=request.user)
    return redirect("teams:member_list", team)


@login_not_required
@never_cache
def invitation(request: Request, secret: str) -> HttpResponse:
    """Only a POST uses the link up, so a chat program that previews it does no harm."""
    invitation = get_object_or_404(invitations.invitations_open(), secret_hash=secret_hash(secret))
    team = invitation.maker.team
    is_member = team.memberships.filter(user=request.user.pk).exists()
    form = None if request.user.is_authenticated else NewUserForm(request.POST or None)
    if request.method != "POST" or is_member or (form and not form.is_valid()):
        context = {"invitation": invitation, "form": form, "is_member": is_member}
        return render(request, "teams/invitation.html", context)
    user = form.save(commit=False) if form else request.user
    invitations.invitation_accept(invitation=invitation, user=user)
    return sign_in_and_go(request, user, team.get_absolute_url()) if form else redirect(team)
