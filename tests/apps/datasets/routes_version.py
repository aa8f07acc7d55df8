from tests.routes import Route, Who


def version(world):
    return [world.version.pk]


def step(**data):
    return Route(Who.MEMBER, version, "POST", lambda world: data)


ROUTES = {
    "datasets:dataset_detail": Route(Who.VIEWER, lambda world: [world.version.dataset_id]),
    "datasets:version_detail": Route(Who.VIEWER, version),
    "datasets:version_health": Route(Who.VIEWER, version),
    "datasets:version_plot": Route(Who.VIEWER, version),
    "datasets:version_history": Route(Who.VIEWER, version),
    "datasets:version_export": Route(Who.VIEWER, lambda world: [world.version.pk, "npz"]),
    "datasets:version_add_images": Route(Who.MEMBER, version),
    "datasets:version_add_images post": step(),
    "datasets:draft_pick": step(action="remove", picked=0),
    "datasets:draft_rename": step(old="A", new="a"),
    "datasets:draft_undo": step(),
    "datasets:draft_discard": step(),
    "datasets:draft_save": step(),
}
