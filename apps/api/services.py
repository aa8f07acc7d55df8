"""Making a token, and recognising it again."""

from datetime import timedelta

from django.utils import timezone

from apps.api.models import Token
from apps.common.errors import ConflictError
from apps.teams.access import require_role
from apps.teams.models import Role, Team, User
from apps.teams.secrets import secret_hash, secret_new

PREFIX = "ocrsite_"
"""Tells a reader, or a scanner of repositories, what a leaked token is."""
MOST_TOKENS = 50
USE_PRECISION = timedelta(minutes=5)


def token_create(*, team: Team, user: User, name: str, days: int | None = None) -> str:
    """Return the secret, of which only the hash is kept."""
    membership = require_role(user=user, team=team, at_least=Role.VIEWER)
    if Token.objects.valid().filter(membership=membership).count() >= MOST_TOKENS:
        raise ConflictError(f"You have {MOST_TOKENS} tokens for this team. Revoke one first.")
    secret = PREFIX + secret_new()
    Token.objects.create(
        membership=membership,
        name=name,
        secret_hash=secret_hash(secret),
        expires_at=timezone.now() + timedelta(days=days) if days else None,
    )
    return secret


def token_use(secret: str) -> Token | None:
    """The valid token with this secret. Its use is noted roughly, so that polling writes little."""
    tokens = Token.objects.valid().select_related("membership__user", "membership__team")
    token = tokens.filter(secret_hash=secret_hash(secret)).first()
    now = timezone.now()
    if token and (token.used_at is None or now - token.used_at > USE_PRECISION):
        Token.objects.filter(pk=token.pk).update(used_at=now)
    return token
