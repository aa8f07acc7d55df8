from tests.routes import Route, Who, of_team

ROUTES = {
    "home:index": Route(Who.SIGNED_IN),
    "home:team": Route(Who.VIEWER, of_team),
}
