from django.urls import reverse

from apps.datasets.health.models import Checkup
from apps.datasets.models import DatasetVersion
from apps.jobs.models import Queue
from apps.jobs.services import job_enqueue


def checkup_start(*, version: DatasetVersion, **signal: object) -> None:
    job = job_enqueue(
        team=version.team,
        user=version.created_by,
        kind="checkup",
        queue=Queue.QUICK,
        title=f"Check the health of {version}",
        url=reverse("datasets:version_health", args=[version.pk]),
        background=True,
    )
    Checkup.objects.create(version=version, job=job)
