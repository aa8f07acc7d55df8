from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponseBase
from ninja import Field
from ninja.pagination import RouterPaginated

from apps.api.access import Request, find, find_team
from apps.api.inputs import Input, Name
from apps.api.outputs import JobOut, Owned, a_file
from apps.api.paging import LARGEST_NUMBER, MOST_ITEMS
from apps.datasets.models import DatasetVersion
from apps.robustness import services
from apps.robustness.models import Report
from apps.robustness.selectors import report_open, reports_listed
from apps.robustness.views import report as pages
from apps.teams.models import Role
from apps.zoo.models import ZooModel
from ocrsite.ml.robustness.findings import default_level
from ocrsite.reports.summary import summary

router = RouterPaginated(tags=["Reports"])

Level = Annotated[
    float | None, Field(gt=0, le=1, description="The accuracy below which a model has broken.")
]


class ReportIn(Input):
    version_id: UUID = Field(description="Only its test images are used.")
    model_ids: list[UUID] = Field(min_length=1, max_length=MOST_ITEMS)
    name: Name = ""
    preset: str = Field("quick", description="`quick`, `full` or `protocol`.")
    ranges: dict[str, tuple[float, float]] | None = Field(
        None,
        description="The distortions to sweep, in place of the preset's.",
        examples=[{"rotation": [-90, 90]}],
    )
    most_images: int | None = Field(None, le=LARGEST_NUMBER, description="How many to distort.")
    seed: int = 0


class ReportOut(Owned):
    name: str
    version_id: UUID
    job: JobOut


@router.get("/teams/{team}/reports", response=list[ReportOut], summary="List reports")
def report_list(request: Request, team: str) -> QuerySet[Report]:
    return reports_listed(find_team(request, team)).prefetch_related(None).defer("plan")


@router.post("/teams/{team}/reports", response={202: ReportOut}, summary="Request a report")
def report_create(request: Request, team: str, asked: ReportIn) -> Report:
    return services.report_create(
        team=find_team(request, team, at_least=Role.MEMBER),
        user=request.user,
        version=find(request, DatasetVersion, asked.version_id),
        models=[find(request, ZooModel, pk) for pk in dict.fromkeys(asked.model_ids)],
        **asked.model_dump(exclude={"version_id", "model_ids"}),
    )


@router.get("/reports/{id}", response=ReportOut, summary="Follow a report")
def report_detail(request: Request, id: UUID) -> Report:
    return find(request, Report.objects.select_related("job"), id)


@router.get("/reports/{id}/results", response=dict[str, Any], summary="Fetch its results")
def report_results(request: Request, id: UUID, level: Level = None) -> dict[str, Any]:
    """The `findings` in words and, for each of the `models`, its `protocol` and its `curves`."""
    with report_open(find(request, Report, id)) as file:
        return summary(file.results, level or default_level(file.results))


@router.get("/reports/{id}/csv", summary="Download its table", openapi_extra=a_file("text/csv"))
def report_csv(request: Request, id: UUID) -> HttpResponseBase:
    return pages.report_csv(request, find(request, Report, id).pk)


@router.get("/reports/{id}/html", summary="Download its page", openapi_extra=a_file("text/html"))
def report_html(request: Request, id: UUID) -> HttpResponseBase:
    return pages.report_html(request, find(request, Report, id).pk)
