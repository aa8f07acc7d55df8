from django.db.models import Exists, OuterRef, QuerySet

from apps.datasets.models import DatasetVersion
from apps.teams.models import Team
from apps.zoo.models import ZooModel


def newest_versions(team: Team) -> QuerySet[DatasetVersion]:
    """The last version of each of the team's datasets."""
    later = DatasetVersion.objects.filter(
        dataset=OuterRef("dataset"), number__gt=OuterRef("number")
    )
    versions = DatasetVersion.objects.filter(~Exists(later), team=team)
    return versions.select_related("dataset").order_by("dataset__name")


def versions_readable_by(model: ZooModel) -> list[DatasetVersion]:
    """The newest versions that share a class name with the model, those that share most first."""
    known = set(model.classes)
    versions = [v for v in newest_versions(model.team) if not known.isdisjoint(v.classes)]
    return sorted(versions, key=lambda version: -len(known.intersection(version.classes)))
