from collections.abc import Mapping, Sequence

from django.db import transaction

from apps.datasets.models import DatasetVersion
from apps.jobs.models import Queue
from apps.jobs.services import job_enqueue
from apps.robustness.models import Entry, Report
from apps.teams.access import require_role
from apps.teams.models import Role, Team, User
from apps.zoo.models import ZooModel
from ocrsite.ml.dataset import Split
from ocrsite.ml.errors import InputError
from ocrsite.ml.robustness.findings import in_words
from ocrsite.ml.robustness.results import check_model_count, distinct_names
from ocrsite.ml.severity import Span


def report_create(
    *,
    team: Team,
    user: User,
    version: DatasetVersion,
    models: Sequence[ZooModel],
    preset: str = "quick",
    ranges: Mapping[str, Span] | None = None,
    seed: int = 0,
    most_images: int | None = None,
    name: str = "",
    background: bool = False,
) -> Report:
    """Queue a report, or raise an `InputError` that says why it could not work.

    `ranges`, if given, names the distortions to sweep in place of the preset's.
    """
    from ocrsite.ml.robustness.presets import make_plan

    require_role(user=user, team=team, at_least=Role.MEMBER)
    check_model_count(len(models))
    if any(each.team_id != team.pk for each in (version, *models)):
        raise InputError("The models and the dataset must be of one team.")
    _check_classes(version, models)
    side_px = min(version.height, version.width)
    plan = make_plan(preset, side_px, ranges=ranges, seed=seed, most_images=most_images)
    # A run's model is named after its dataset, which the report names once for all.
    names = distinct_names([model.name.removesuffix(f" on {version.dataset}") for model in models])
    report = Report(
        team=team,
        created_by=user,
        name=(name or f"{in_words(names)} on {version.dataset}")[:200],
        version=version,
        plan=plan.model_dump(mode="json"),
    )
    with transaction.atomic():
        report.job = job_enqueue(
            team=team,
            user=user,
            kind="report",
            queue=Queue.TRAIN,
            title=f"Test robustness: {report}",
            url=report.get_absolute_url(),
            background=background,
        )
        report.save()
        Entry.objects.bulk_create(
            Entry(report=report, model=model, name=names[place], place=place)
            for place, model in enumerate(models)
        )
    return report


def _check_classes(version: DatasetVersion, models: Sequence[ZooModel]) -> None:
    counts = zip(version.classes, version.counts, strict=True)
    tested = {name for name, images in counts if images[Split.TEST]}
    if not tested:
        raise InputError(f"{version} has no test images, and a report uses no others.")
    for model in models:
        if tested.isdisjoint(model.classes):
            raise InputError(
                f"“{model}” and the test images of {version} share no classes, "
                "going by their exact names."
            )
    if not tested.intersection(*(model.classes for model in models)):
        raise InputError(
            f"No class of {version} is known to all of these models, "
            "so there are no images to compare them on."
        )
