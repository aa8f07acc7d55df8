from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponseBase
from ninja import Field
from ninja.pagination import RouterPaginated

from apps.api.access import Request, find, find_team
from apps.api.outputs import Owned, a_file
from apps.zoo.models import ZooModel
from apps.zoo.views import card

router = RouterPaginated(tags=["Models"])


class ModelOut(Owned):
    name: str
    family: str
    classes: list[str]
    size_bytes: int
    built_in: bool
    holds_training_images: bool
    version_id: UUID | None = Field(description="What it was trained on.")
    accuracy: float | None = Field(description="On that version's test images.")
    provenance: dict[str, object]


@router.get("/teams/{team}/models", response=list[ModelOut], summary="List models")
def model_list(request: Request, team: str) -> QuerySet[ZooModel]:
    return ZooModel.objects.filter(team=find_team(request, team)).order_by("-created_at")


@router.get("/models/{id}", response=ModelOut, summary="Fetch a model")
def model_detail(request: Request, id: UUID) -> ZooModel:
    return find(request, ZooModel, id)


@router.get(
    "/models/{id}/file", summary="Download it", openapi_extra=a_file("application/octet-stream")
)
def model_download(request: Request, id: UUID) -> HttpResponseBase:
    """A `.safetensors` file, which the command line and any other ocrsite open."""
    return card.model_download(request, find(request, ZooModel, id).pk)
