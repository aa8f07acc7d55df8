from tests.routes import Route, Who, of_team


def of_thesis(world):
    return [world.team.slug, "thesis"]


ROUTES = {
    "home:papers": Route(Who.VIEWER, of_team),
    "home:paper_detail": Route(Who.VIEWER, of_thesis),
    "home:paper_reproduce": Route(Who.MEMBER, of_thesis, "POST"),
    "home:paper_stop": Route(Who.MEMBER, of_thesis, "POST"),
}
