from apps.sharing.services import link_create
from tests.routes import Route, Who, of_team


def model(world):
    return ["model", world.model.pk]


def link(world):
    return link_create(thing=world.model, user=world.owner, days=1)


ROUTES = {
    "sharing:links": Route(Who.MEMBER, model),
    "sharing:links post": Route(Who.MEMBER, model, "POST", lambda world: {"days": 7}),
    "sharing:link_list": Route(Who.MEMBER, of_team),
    "sharing:link_revoke": Route(Who.MEMBER, lambda world: ["lab", link(world).pk], "POST"),
    "sharing:entrance": Route(Who.ANYONE, lambda world: [link(world).secret]),
    "sharing:visit": Route(
        Who.ANYONE, lambda world: [link(world).secret, f"models/{world.model.pk}/"]
    ),
}
