from typing import Annotated
from uuid import UUID

from django.db.models import QuerySet
from ninja import Field, File, Form, Schema, UploadedFile
from ninja.pagination import RouterPaginated

from apps.api.access import Request, find, find_team
from apps.api.inputs import Name, json_object
from apps.api.outputs import JobOut, Owned
from apps.datasets.importing.models import Import
from apps.datasets.importing.selectors import latest_versions
from apps.datasets.importing.services import import_start
from apps.datasets.models import DatasetVersion, TeamDataset
from apps.teams.models import Role
from ocrsite.ml.dataset import Split
from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import ReadOptions

router = RouterPaginated(tags=["Datasets"])

OPTIONS = f"A JSON object with any of: {', '.join(ReadOptions.model_fields)}."


class VersionOut(Owned):
    """Experiments and reports name a version, which never changes."""

    dataset_id: UUID
    name: str = Field(validation_alias="dataset.name")
    number: int
    summary: str = Field(description="What changed from the version before.")
    classes: list[str]
    images: int
    splits: dict[str, int]
    height: int
    width: int

    @staticmethod
    def resolve_splits(version: DatasetVersion) -> dict[str, int]:
        return {split.name.lower(): sum(row[split] for row in version.counts) for split in Split}


class SkippedFile(Schema):
    file: str
    reason: str


class ImportOut(Owned):
    name: str
    job: JobOut
    version: VersionOut | None = Field(description="What it made, once the job is done.")
    assumptions: list[str] = Field([], validation_alias="outcome.assumptions")
    skipped: list[SkippedFile] = Field([], validation_alias="outcome.skipped")

    @staticmethod
    def resolve_version(row: Import) -> DatasetVersion | None:
        return row.dataset.versions.order_by("number").first() if row.dataset else None


class Upload(Schema):
    name: Name = ""
    options: Annotated[str, Field(description=OPTIONS)] = "{}"


@router.get("/teams/{team}/datasets", response=list[VersionOut], summary="List datasets")
def dataset_list(request: Request, team: str) -> QuerySet[DatasetVersion]:
    """The newest version of each."""
    return latest_versions(find_team(request, team))


@router.post("/teams/{team}/datasets", response={202: ImportOut}, summary="Upload a dataset")
def dataset_upload(
    request: Request, team: str, files: File[list[UploadedFile]], asked: Form[Upload]
) -> Import:
    """Any files that the page reads. There is no preview: the job goes on to make the dataset."""
    found = find_team(request, team, at_least=Role.MEMBER)
    try:
        options = json_object(asked.options or "{}")
    except ValueError as error:
        raise InputError(f"options: {error}") from error
    return import_start(
        team=found, user=request.user, files=files, name=asked.name, options=options, preview=False
    )


@router.get("/imports/{id}", response=ImportOut, summary="See what an upload has become")
def import_detail(request: Request, id: UUID) -> Import:
    return find(request, Import.objects.select_related("job", "dataset"), id)


@router.get("/datasets/{id}/versions", response=list[VersionOut], summary="List its versions")
def version_list(request: Request, id: UUID) -> QuerySet[DatasetVersion]:
    return find(request, TeamDataset, id).versions.order_by("-number")
