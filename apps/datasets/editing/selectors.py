from collections.abc import Iterable
from functools import reduce

from apps.datasets.editing.models import DraftStep
from apps.datasets.models import DatasetVersion
from apps.teams.models import User
from ocrsite.ml.editing.edits import Edit


def draft_of(version: DatasetVersion, user: User) -> Edit:
    return as_one_edit(version.draft_steps.filter(user=user))


def as_one_edit(steps: Iterable[DraftStep]) -> Edit:
    return reduce(Edit.then, (Edit.model_validate(step.edit) for step in steps), Edit())
