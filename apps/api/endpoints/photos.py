from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.datastructures import MultiValueDict
from ninja import Field, File, Form, Schema, UploadedFile
from ninja.pagination import RouterPaginated

from apps.api.access import Request, find
from apps.api.outputs import JobOut, Owned
from apps.classify import services
from apps.classify.forms import PhotoForm
from apps.classify.models import Batch, BatchPhoto
from apps.classify.selectors import transcript_json
from apps.common.errors import ConflictError
from apps.common.forms import cleaned
from apps.jobs.models import Job
from apps.zoo.models import ZooModel
from apps.zoo.store import model_open
from ocrsite.ml.errors import InputError

router = RouterPaginated(tags=["Photos"])

MOST_PHOTOS = 20
"""That a web process reads in one request."""


class BatchIn(Schema):
    single: bool = Field(False, description="Each photo holds one character.")


class PhotosIn(BatchIn):
    quarter_turns: int = Field(0, description="Turn each photo first, 0 to 3 times.")
    crop: str = Field("", description="Left, top, width and height in shares: `0,0,1,0.5`.")


class Alternative(Schema):
    label: str
    probability: float


class CharacterOut(Schema):
    label: str
    confidence: float
    sure: bool
    line: int
    box: list[float] = Field(description="Left, top, width and height, in shares of the photo.")
    top: list[Alternative]


class Reading(Schema):
    file: str
    text: str = Field(description="Lines are separated by `\\n`.")
    confidence: float
    sure: bool
    characters: list[CharacterOut]


class Readings(Schema):
    photos: list[Reading]


class BatchOut(Owned):
    name: str
    model_id: UUID | None
    job: JobOut


class BatchPhotoOut(Schema):
    file: str
    text: str
    confidence: float | None
    verdict: BatchPhoto.Verdict
    error: str


@router.post("/models/{id}/classify", response=Readings, summary="Read photos now")
def classify(
    request: Request, id: UUID, photos: File[list[UploadedFile]], asked: Form[PhotosIn]
) -> dict[str, Any]:
    """They are not stored, and never wait for a worker. A viewer may do this too."""
    model = find(request, ZooModel, id)
    if len(photos) > MOST_PHOTOS:
        raise InputError(f"That is over the limit of {MOST_PHOTOS} photos. Start a batch.")
    return {"photos": [_read(photo, model, asked) for photo in photos]}


@router.post("/models/{id}/batches", response={202: BatchOut}, summary="Queue many photos")
def batch_start(
    request: Request, id: UUID, photos: File[list[UploadedFile]], asked: Form[BatchIn]
) -> Batch:
    """Photos, or archives of them. One that cannot be read does not stop the others."""
    model = find(request, ZooModel, id)
    return services.batch_start(model=model, files=photos, user=request.user, single=asked.single)


@router.get("/batches/{id}", response=BatchOut, summary="Follow a batch")
def batch_detail(request: Request, id: UUID) -> Batch:
    return find(request, Batch.objects.select_related("job"), id)


@router.get("/batches/{id}/photos", response=list[BatchPhotoOut], summary="List its answers")
def batch_photos(request: Request, id: UUID) -> QuerySet[BatchPhoto]:
    batch = find(request, Batch.objects.select_related("job"), id)
    if batch.job.status != Job.Status.DONE:
        raise ConflictError("This batch has not been read yet.")
    return batch.photos.defer("thumbnail")


def _read(file: UploadedFile, model: ZooModel, asked: PhotosIn) -> dict[str, Any]:
    try:
        choices: dict[str, Any] = asked.model_dump() | {"models": []}
        given = cleaned(PhotoForm(choices, MultiValueDict({"photo": [file]})))
        photo = services.photo_open(file, quarter_turns=given["quarter_turns"], crop=given["crop"])
        transcript = photo.read(model_open(model), single=asked.single)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error
    return {"file": file.name, **transcript_json(transcript)}
