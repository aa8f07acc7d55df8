import json

from django.core.files.uploadedfile import SimpleUploadedFile

from apps.api.models import Token
from apps.api.services import token_create
from apps.datasets.importing.services import import_start
from tests.apps.classify.routes import batch, model
from tests.apps.robustness.routes import report
from tests.routes import Route, Who, of_team


class Endpoint(Route):
    """A route that is tried with a token. Data that is text is sent as JSON."""


def run(world):
    return [world.run.pk]


def experiment(world):
    return [world.run.experiment_id]


def job(world):
    return [world.job.pk]


def a_file():
    return SimpleUploadedFile("a.png", b"a")


def an_import(world):
    return [import_start(team=world.team, user=world.owner, files=[a_file()]).pk]


def photos(world):
    return {"photos": a_file()}


def new_experiment(world):
    return json.dumps({"version_id": str(world.version.pk), "recipes": [{"name": "knn"}]})


def new_report(world):
    return json.dumps({"version_id": str(world.version.pk), "model_ids": [str(world.model.pk)]})


def a_token(world):
    token_create(team=world.team, user=world.owner, name="the owner's")
    return [world.team.slug, Token.objects.get().pk]


ROUTES = {
    "api:token_list": Route(Who.VIEWER, of_team),
    "api:token_list post": Route(Who.VIEWER, of_team, "POST", lambda world: {"name": "mine"}),
    "api:token_revoke": Route(Who.VIEWER, a_token, "POST"),
    "api:openapi-view": Route(Who.ANYONE),
    "api:openapi-json": Route(Who.ANYONE),
    "api:team_list": Endpoint(Who.SIGNED_IN),
    "api:recipe_list": Endpoint(Who.SIGNED_IN),
    "api:recipe_detail": Endpoint(Who.SIGNED_IN, lambda world: ["cnn"]),
    "api:dataset_list": Endpoint(Who.VIEWER, of_team),
    "api:dataset_upload": Endpoint(Who.MEMBER, of_team, "POST", lambda world: {"files": a_file()}),
    "api:import_detail": Endpoint(Who.VIEWER, an_import),
    "api:version_list": Endpoint(Who.VIEWER, lambda world: [world.version.dataset_id]),
    "api:experiment_list": Endpoint(Who.VIEWER, of_team),
    "api:experiment_create": Endpoint(Who.MEMBER, of_team, "POST", new_experiment),
    "api:experiment_detail": Endpoint(Who.VIEWER, experiment),
    "api:experiment_cancel": Endpoint(Who.MEMBER, experiment, "POST"),
    "api:experiment_runs": Endpoint(Who.VIEWER, experiment),
    "api:run_list": Endpoint(Who.VIEWER, of_team),
    "api:run_detail": Endpoint(Who.VIEWER, run),
    "api:run_metrics": Endpoint(Who.VIEWER, run),
    "api:job_list": Endpoint(Who.VIEWER, of_team),
    "api:job_detail": Endpoint(Who.VIEWER, job),
    "api:job_events": Endpoint(Who.VIEWER, job),
    "api:job_cancel": Endpoint(Who.MEMBER, job, "POST"),
    "api:job_retry": Endpoint(Who.MEMBER, job, "POST"),
    "api:model_list": Endpoint(Who.VIEWER, of_team),
    "api:model_detail": Endpoint(Who.VIEWER, model),
    "api:model_download": Endpoint(Who.VIEWER, model),
    "api:report_list": Endpoint(Who.VIEWER, of_team),
    "api:report_create": Endpoint(Who.MEMBER, of_team, "POST", new_report),
    "api:report_detail": Endpoint(Who.VIEWER, report),
    "api:report_results": Endpoint(Who.VIEWER, report),
    "api:report_csv": Endpoint(Who.VIEWER, report),
    "api:report_html": Endpoint(Who.VIEWER, report),
    "api:classify": Endpoint(Who.VIEWER, model, "POST", photos),
    "api:batch_start": Endpoint(Who.MEMBER, model, "POST", photos),
    "api:batch_detail": Endpoint(Who.VIEWER, batch),
    "api:batch_photos": Endpoint(Who.VIEWER, batch),
}
