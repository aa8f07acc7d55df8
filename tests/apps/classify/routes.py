from django.core.files.uploadedfile import SimpleUploadedFile

from apps.classify.services import batch_start
from tests.routes import Route, Who, of_team


def model(world):
    return [world.model.pk]


def batch(world):
    files = [SimpleUploadedFile("a.png", b"a")]
    return [batch_start(model=world.model, files=files, user=world.owner).pk]


ROUTES = {
    "classify:classify": Route(Who.VIEWER, of_team),
    "classify:classify post": Route(Who.VIEWER, of_team, "POST"),
    "classify:dataset_add": Route(Who.MEMBER, of_team, "POST"),
    "classify:model_read": Route(Who.VIEWER, model),
    "classify:model_read post": Route(Who.VIEWER, model, "POST"),
    "classify:batch_list": Route(Who.VIEWER, of_team),
    "classify:batch_start": Route(Who.MEMBER, of_team, "POST"),
    "classify:batch_detail": Route(Who.VIEWER, batch),
    "classify:batch_download": Route(Who.VIEWER, batch),
    "classify:batch_delete": Route(Who.OWNER, batch, "POST"),
}
