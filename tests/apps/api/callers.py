from django.test import Client

from apps.api.services import token_create


def caller(world, actor="owner"):
    """A client with no session, which sends a token for the actor's first team."""
    if actor == "anonymous":
        return Client()
    user = getattr(world, actor)
    return holder_of(
        token_create(team=user.memberships.earliest("pk").team, user=user, name="test")
    )


def holder_of(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})
