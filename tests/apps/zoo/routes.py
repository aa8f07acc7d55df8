from apps.common.files import file_store
from apps.zoo.models import OnnxExport
from apps.zoo.services import evaluation_start
from tests.routes import Route, Who, of_team


def model(world):
    return [world.model.pk]


def exported_model(world):
    OnnxExport.objects.create(model=world.model, job=world.job, file=file_store(b"graph"))
    return model(world)


def evaluation(world):
    return [evaluation_start(model=world.model, version=world.version, user=world.owner).pk]


ROUTES = {
    "zoo:model_list": Route(Who.VIEWER, of_team),
    "zoo:recipe_list": Route(Who.VIEWER, of_team),
    "zoo:model_upload": Route(Who.MEMBER, of_team),
    "zoo:model_upload post": Route(Who.MEMBER, of_team, "POST"),
    "zoo:model_detail": Route(Who.VIEWER, model),
    "zoo:model_rename": Route(Who.MEMBER, model, "POST", lambda world: {"name": "Best"}),
    "zoo:model_download": Route(Who.VIEWER, model),
    "zoo:model_onnx": Route(Who.VIEWER, exported_model),
    "zoo:model_onnx_start": Route(Who.MEMBER, model, "POST"),
    "zoo:model_explain": Route(Who.VIEWER, model),
    "zoo:evaluation_start": Route(
        Who.MEMBER, model, "POST", lambda world: {"version": world.version.pk}
    ),
    "zoo:evaluation_detail": Route(Who.VIEWER, evaluation),
    "zoo:version_embedding": Route(Who.VIEWER, lambda world: [world.model.version_id]),
}
