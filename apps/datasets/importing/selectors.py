"""What the list of datasets and an import's preview show."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from django.db.models import OuterRef, QuerySet, Subquery

from apps.datasets.importing.models import Import
from apps.datasets.models import DatasetVersion
from apps.teams.models import Team
from ocrsite.ml.arrays import Pixels
from ocrsite.ml.dataset import Dataset

MOST_SKIPPED_SHOWN = 20


@dataclass(frozen=True)
class SkippedGroup:
    reason: str
    files: list[str]
    more: int


def latest_versions(team: Team) -> QuerySet[DatasetVersion]:
    """Each dataset's newest version, the most recently changed first."""
    newest = DatasetVersion.objects.filter(dataset=OuterRef("dataset")).order_by("-number")
    versions = DatasetVersion.objects.filter(team=team, pk=Subquery(newest.values("pk")[:1]))
    return versions.select_related("dataset").order_by("-created_at")


def class_samples(data: Dataset, classes: int, each: int) -> list[Pixels]:
    """Images from all over each of the first classes."""
    order = np.argsort(data.labels, kind="stable")
    members = np.split(order, np.cumsum(np.bincount(data.labels))[:-1])[:classes]
    return [data.images[rows[:: max(1, len(rows) // each)][:each]] for rows in members]


def skipped_groups(row: Import) -> list[SkippedGroup]:
    files = defaultdict(list)
    for item in row.outcome.get("skipped", []):
        files[item["reason"]].append(item["file"])
    return [
        SkippedGroup(reason, names[:MOST_SKIPPED_SHOWN], max(0, len(names) - MOST_SKIPPED_SHOWN))
        for reason, names in sorted(files.items(), key=lambda pair: -len(pair[1]))
    ]
