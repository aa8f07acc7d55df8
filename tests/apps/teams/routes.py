from apps.teams.invitations import invitation_create
from apps.teams.models import Invitation, Role
from tests.routes import Route, Who, of_team


def secret(world):
    return [invitation_create(team=world.team, user=world.owner, role=Role.MEMBER, days=1)]


def invitation(world):
    secret(world)
    return [world.team.slug, Invitation.objects.get().pk]


def member(world):
    return [world.team.slug, world.member.memberships.get().pk]


ROUTES = {
    "teams:first_account": Route(Who.ANYONE, lambda world: ["token"]),
    "teams:sign_up": Route(Who.ANYONE),
    "teams:sign_in": Route(Who.ANYONE),
    "teams:sign_out": Route(Who.SIGNED_IN, method="POST"),
    "teams:invitation": Route(Who.ANYONE, secret),
    "teams:account": Route(Who.SIGNED_IN),
    "teams:password_forgotten": Route(Who.ANYONE),
    "teams:password_set": Route(Who.ANYONE, lambda world: ["MQ", "token"]),
    "teams:team_create": Route(Who.SIGNED_IN),
    "teams:team_rename": Route(Who.OWNER, of_team, "POST", lambda world: {"name": "New"}),
    "teams:team_leave": Route(Who.VIEWER, of_team, "POST"),
    "teams:member_list": Route(Who.VIEWER, of_team),
    "teams:member_set_role": Route(Who.OWNER, member, "POST", lambda world: {"role": 3}),
    "teams:member_remove": Route(Who.OWNER, member),
    "teams:member_remove post": Route(Who.OWNER, member, "POST"),
    "teams:member_reset": Route(Who.OWNER, member, "POST"),
    "teams:invitation_create": Route(
        Who.OWNER, of_team, "POST", lambda world: {"role": 2, "days": 7}
    ),
    "teams:invitation_revoke": Route(Who.OWNER, invitation, "POST"),
}
