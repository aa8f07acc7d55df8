import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from apps.datasets.models import DatasetVersion
from apps.teams.models import Team
from apps.zoo.models import ZooModel
from ocrsite.ml.arrays import Integers
from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.sampling import balanced_sample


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


def version_for(model: ZooModel) -> DatasetVersion | None:
    """The version that the model was trained on, or else the one that it can read best."""
    return model.version or next(iter(versions_readable_by(model)), None)


def images_to_try(data: Dataset, most: int) -> Integers:
    """Indices of test images, or of any if there are none, spread evenly over the classes."""
    test = data.indices(Split.TEST)
    among = test if len(test) else np.arange(len(data))
    return among[balanced_sample(data.labels[among], data.hashes[among], most)]
