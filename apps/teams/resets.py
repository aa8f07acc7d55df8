"""Links that set a new password: sent by mail, or made by an owner where there is no mail."""

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from apps.common.errors import ConflictError
from apps.teams.access import require_role
from apps.teams.models import Membership, Role, User


class ResetTokens(PasswordResetTokenGenerator):
    """Django's one-use tokens, which here also end when the user's teams or their owners change.

    Otherwise an owner could keep a link until its user joined another team, or until after
    ceasing to be an owner.
    """

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        owners = Membership.objects.filter(team__memberships__user=user, role=Role.OWNER)
        teams_and_owners = sorted(owners.values_list("team", "user"))
        return f"{super()._make_hash_value(user, timestamp)}{teams_and_owners}"


reset_tokens = ResetTokens()


def reset_path_create(*, member: Membership, user: User) -> str:
    """A link for `user` to hand to `member`. It must open no door that `user` lacks already."""
    require_role(user=user, team=member.team, at_least=Role.OWNER)
    if member.user == user:
        raise ConflictError("Change your own password on your account page.")
    # Made before the check, so that a team joined in between fails one of the two.
    token = reset_tokens.make_token(member.user)
    owned = user.memberships.filter(role=Role.OWNER).values("team")
    if member.user.memberships.exclude(team__in=owned).exists():
        raise ConflictError(
            f"{member.user} is also in a team that you do not own, so you cannot reset their "
            f"password. Whoever runs the server can: ocrsite manage changepassword {member.user}"
        )
    uid = urlsafe_base64_encode(str(member.user_id).encode())
    return reverse("teams:password_set", args=[uid, token])
