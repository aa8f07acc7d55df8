from tests.routes import Route, Who, of_team


def owners_model(world):
    return ["model", world.model.pk]


def members_model(world):
    world.model.created_by = world.member
    world.model.save()
    return owners_model(world)


ROUTES = {
    "home:index": Route(Who.SIGNED_IN),
    "home:team": Route(Who.VIEWER, of_team),
    "home:delete": Route(Who.OWNER, owners_model),
    "home:delete post": Route(Who.OWNER, owners_model, "POST"),
    "home:delete by its creator": Route(Who.MEMBER, members_model, "POST"),
}
