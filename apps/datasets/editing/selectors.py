from collections.abc import Iterable
from functools import lru_cache, reduce

from apps.datasets.editing.models import DraftStep
from apps.datasets.models import DatasetVersion
from apps.teams.models import User
from ocrsite.ml.editing.edits import Edit


def draft_of(version: DatasetVersion, user: User) -> Edit:
    steps = version.draft_steps.filter(user=user).values_list("pk", flat=True)
    return _draft(version, user, tuple(steps))


def as_one_edit(steps: Iterable[DraftStep]) -> Edit:
    return reduce(Edit.then, (Edit.model_validate(step.edit) for step in steps), Edit())


@lru_cache(maxsize=8)
def _draft(version: DatasetVersion, user: User, steps: tuple[int, ...]) -> Edit:
    """A step never changes, and one can list a million images, so pages do not parse it again."""
    if not steps:
        return Edit()
    return as_one_edit(version.draft_steps.filter(user=user, pk__lte=steps[-1]))
