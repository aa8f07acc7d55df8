from tests.neocognitrons import small_neocognitron
from tests.routes import Route, Who


def neocognitron(world):
    return [world.add_model(small_neocognitron()).pk]


ROUTES = {
    "zoo:explorer": Route(Who.VIEWER, neocognitron),
    "zoo:explorer_look": Route(Who.VIEWER, neocognitron, "POST", lambda world: {"image": 0}),
}
