from django.core.files.uploadedfile import SimpleUploadedFile

from apps.datasets.importing.models import Import
from tests.routes import Route, Who, of_team


def unfinished(world):
    return [Import.objects.create(team=world.team, name="Files", job=world.job).pk]


def finished(world):
    kept = {"source": world.version.pixels.name, "is_scrubbed": True}
    dataset = world.version.dataset
    return [Import.objects.create(team=world.team, job=world.job, dataset=dataset, **kept).pk]


ROUTES = {
    "datasets:dataset_list": Route(Who.VIEWER, of_team),
    "datasets:import_start": Route(
        Who.MEMBER, of_team, "POST", lambda world: {"files": SimpleUploadedFile("a.csv", b"1")}
    ),
    "datasets:import_from_catalogue": Route(
        Who.MEMBER, of_team, "POST", lambda world: {"key": "mnist"}
    ),
    "datasets:import_detail": Route(Who.VIEWER, unfinished),
    "datasets:import_discard": Route(Who.MEMBER, unfinished, "POST"),
    "datasets:import_repeat": Route(Who.MEMBER, finished, "POST"),
    "datasets:import_skipped": Route(Who.VIEWER, unfinished),
}
