"""The REST API as a whole, and its OpenAPI page."""

from importlib.metadata import version
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.operation import Operation

from apps.api.access import BearerToken
from apps.api.endpoints import (
    datasets,
    experiments,
    jobs,
    photos,
    recipes,
    reports,
    runs,
    teams,
    zoo,
)
from apps.api.errors import Failure, explain
from apps.api.inputs import StrictParser


class Reference(Swagger):
    template = "api/reference.html"


class Api(NinjaAPI):
    def get_root_path(self, path_params: dict[str, Any]) -> str:
        return settings.API_PATH

    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> Any:
        schema = super().get_openapi_schema(**options)
        content = {"application/json": {"schema": Failure.model_json_schema()}}
        for path in schema["paths"].values():
            for operation in path.values():
                operation["responses"]["default"] = {"description": "Failed", "content": content}
        return schema

    def on_exception(self, request: HttpRequest, exc: Any) -> HttpResponse:
        return explain(request, exc)


api = Api(
    title="ocrsite",
    version=version("ocrsite"),
    description="Make a token under **API tokens** in the site's menu, and press **Authorize**.",
    urls_namespace="api",
    auth=BearerToken(),
    parser=StrictParser(),
    docs=Reference({"validatorUrl": None, "defaultModelsExpandDepth": 0, "deepLinking": False}),
)
for subject in (teams, recipes, datasets, experiments, runs, jobs, zoo, reports, photos):
    api.add_router("", subject.router)
