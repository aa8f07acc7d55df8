"""Making the next version. Call these outside a transaction: they write files first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from django.db import transaction

from apps.common.errors import ConflictError
from apps.common.files import releasing_unclaimed
from apps.datasets.editing.models import SavedEdit
from apps.datasets.editing.selectors import as_one_edit, draft_of
from apps.datasets.models import DatasetVersion, TeamDataset
from apps.datasets.versions import version_add, version_open, version_store
from apps.teams.access import require_role
from apps.teams.models import Role, User
from ocrsite.ml.arrays import Integers, Pixels
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.editing.adding import with_images
from ocrsite.ml.editing.edits import Edit, edited
from ocrsite.ml.editing.merging import rebase
from ocrsite.ml.editing.wording import counted, describe
from ocrsite.ml.health.findings import Finding


@dataclass(frozen=True)
class Saved:
    """`overruled` counts the images and classes that someone else had changed in another way."""

    version: DatasetVersion
    overruled: int


def draft_add(*, version: DatasetVersion, user: User, edit: Edit) -> None:
    require_role(user=user, team=version.team, at_least=Role.MEMBER)
    if edit:
        version.draft_steps.create(user=user, edit=edit.model_dump(mode="json"))


def draft_fix(*, version: DatasetVersion, user: User, finding: Finding, among: Integers) -> None:
    """Follow a finding's advice without undoing a removal or a label that the user has chosen."""
    draft = draft_of(version, user)
    undecided = among[~np.isin(among, [*draft.relabel, *draft.remove])]
    data = version_open(version)
    # The advice uses the version's class names, which the draft may have changed.
    relabel = {i: draft.new_name(name) for i, name in finding.fix(data, undecided).relabel.items()}
    remove = finding.fix(data, among).remove - draft.remove
    draft_add(version=version, user=user, edit=Edit(relabel=relabel, remove=remove))


def draft_undo(*, version: DatasetVersion, user: User) -> None:
    if step := version.draft_steps.filter(user=user).defer("edit").last():
        step.delete()


def draft_discard(*, version: DatasetVersion, user: User) -> None:
    version.draft_steps.filter(user=user).delete()


def draft_save(*, version: DatasetVersion, user: User) -> Saved:
    """If saving fails, the draft is kept; so is a step that another tab adds meanwhile."""
    steps = list(version.draft_steps.filter(user=user))
    saved = version_edit(version=version, edit=as_one_edit(steps), user=user)
    if steps:
        version.draft_steps.filter(user=user, pk__lte=steps[-1].pk).delete()
    return saved


def version_edit(*, version: DatasetVersion, edit: Edit, user: User) -> Saved:
    """Apply an edit made for `version` to the dataset's newest version, whichever that is now.

    An edit that changes nothing there, such as one that is sent twice, makes no version.
    """
    overruled = 0

    def change(newest: DatasetVersion) -> _Change | None:
        nonlocal version, edit, overruled
        for later in _versions_between(version, newest):
            theirs = Edit.model_validate(later.saved_edit.edit)
            rebased = rebase(edit, theirs, version_open(version))
            version, edit, overruled = later, rebased.edit, overruled + rebased.overruled
        data = version_open(newest)
        result = edited(data, edit)
        summary = describe(edit, data)
        return _Change(result, edit, summary) if summary else None

    return Saved(_advance(version.dataset, user, change), overruled)


def dataset_add_images(
    *, dataset: TeamDataset, images: Pixels, names: Sequence[str], user: User, summary: str = ""
) -> DatasetVersion:
    """Add (N, H, W) images of any size, bright on black, each to the class of its name."""
    summary = summary or f"Added {counted(len(images), 'image')}."

    def change(newest: DatasetVersion) -> _Change:
        return _Change(with_images(version_open(newest), images, names), Edit(), summary)

    return _advance(dataset, user, change)


@dataclass(frozen=True)
class _Change:
    """`edit` is what happened to the images that were there before."""

    data: Dataset
    edit: Edit
    summary: str


def _advance(
    dataset: TeamDataset, user: User, change: Callable[[DatasetVersion], _Change | None]
) -> DatasetVersion:
    """Change the newest version, and start again if another is saved before this one is ready."""
    require_role(user=user, team=dataset.team, at_least=Role.MEMBER)
    with releasing_unclaimed():
        while made := change(newest := dataset.versions.latest("number")):
            has_same_pixels = made.data.images is version_open(newest).images
            version = version_store(made.data, same_pixels_as=newest if has_same_pixels else None)
            version.summary = made.summary
            with transaction.atomic():
                TeamDataset.objects.select_for_update().get(pk=dataset.pk)
                if not dataset.versions.filter(number__gt=newest.number).exists():
                    version_add(version=version, dataset=dataset, user=user)
                    SavedEdit.objects.create(
                        version=version, edit=made.edit.model_dump(mode="json")
                    )
                    return version
        return newest


def _versions_between(first: DatasetVersion, last: DatasetVersion) -> list[DatasetVersion]:
    """Those after `first`, up to and including `last`."""
    numbers = range(first.number + 1, last.number + 1)
    made_by_edits = last.dataset.versions.filter(number__in=numbers, saved_edit__isnull=False)
    versions = list(made_by_edits.select_related("saved_edit").order_by("number"))
    if len(versions) < len(numbers):
        raise ConflictError(
            f"The dataset has been imported afresh since version {first.number}, "
            f"so these changes do not fit it. Make them on version {last.number}."
        )
    return versions
