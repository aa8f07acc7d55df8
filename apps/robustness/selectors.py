from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.db.models import QuerySet

from apps.common.errors import ConflictError
from apps.common.files import file_path
from apps.datasets.versions import version_open
from apps.robustness.models import Report
from apps.teams.models import Team
from ocrsite.ml.robustness.reportfile import ReportFile

if TYPE_CHECKING:
    from ocrsite.reports.point import Evidence


def reports_listed(team: Team) -> QuerySet[Report]:
    reports = Report.objects.filter(team=team).order_by("-created_at")
    return reports.select_related("job", "created_by").prefetch_related("version__dataset")


@contextmanager
def report_open(report: Report) -> Iterator[ReportFile]:
    """A finished report's numbers, which need no PyTorch."""
    if not report.file:
        raise ConflictError("This report is not finished.")
    with file_path(report.file.name).open("rb") as file:
        yield ReportFile(file)


@contextmanager
def evidence_open(report: Report) -> Iterator[Evidence]:
    """A finished report's numbers, and the images behind them."""
    from ocrsite.reports.point import Evidence

    with report_open(report) as file:
        yield Evidence(file, version_open(report.version))
