"""Starting an import, reading it again with other choices, and making it a dataset."""

import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from itertools import count
from typing import IO, Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from apps.common.errors import ConflictError
from apps.common.files import file_store, files_release, releasing_unclaimed
from apps.datasets.importing.models import Import
from apps.datasets.models import DatasetVersion, TeamDataset
from apps.datasets.versions import stored_open, version_add, version_store
from apps.jobs.models import Job, Queue
from apps.jobs.services import job_enqueue
from apps.teams.access import require_role
from apps.teams.models import Role, Team, User
from ocrsite.ml.catalogue import CATALOGUE
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import ReadOptions
from ocrsite.ml.readers.bundles import pack
from ocrsite.ml.readers.class_names import renamed
from ocrsite.ml.sample import SAMPLE_CREDIT, SAMPLE_NAME, mnist_sample

UNFINISHED_LIFETIME = timedelta(days=2)
MOST_NAME_LENGTH = 190


def import_start(
    *,
    team: Team,
    user: User,
    files: Sequence[UploadedFile[bytes]],
    name: str = "",
    options: Mapping[str, Any] | None = None,
    preview: bool = True,
    is_bundle: bool = False,
) -> Import:
    """Queue a reading of the files. Without `preview`, the job goes on to make the dataset.

    `is_bundle` says that the one file is an archive in which the page has put the user's files.
    """
    require_role(user=user, team=team, at_least=Role.MEMBER)
    if not any(file.size for file in files):
        raise InputError("The upload is empty. Choose files or a folder that hold the images.")
    row = Import(options=_checked(options or {}), wants_preview=preview)
    name = name.strip() or (name_from_file(files[0].name or "") if len(files) == 1 else "")
    with releasing_unclaimed():
        named = ((file.name or "file", file.open()) for file in files)
        row.source = file_store(files[0]) if is_bundle else bundle_store(named)
        return _begin(row, team=team, user=user, name=name)


def import_from_catalogue(*, team: Team, user: User, key: str) -> Import:
    require_role(user=user, team=team, at_least=Role.MEMBER)
    if not (entry := CATALOGUE.get(key)):
        raise InputError(f"The catalogue has no “{key}”. It has: {', '.join(CATALOGUE)}.")
    row = Import(catalogue_key=key, credit=entry.credit, options=_checked(entry.options))
    return _begin(row, team=team, user=user, name=entry.name)


def import_repeat(*, origin: Import, user: User, size: int | None) -> Import:
    """Start a new dataset from the files that an earlier one was made of."""
    require_role(user=user, team=origin.team, at_least=Role.MEMBER)
    if not origin.can_be_repeated:
        raise ConflictError("This dataset's files were not kept. Upload them again.")
    options = _checked(origin.options | {"size": size})
    row = Import(source=origin.source.name, is_scrubbed=True, credit=origin.credit, options=options)
    name = re.sub(r" \d+×\d+$", "", origin.name) + (f" {size}×{size}" if size else "")
    return _begin(row, team=origin.team, user=user, name=name)


@transaction.atomic
def import_change(*, row: Import, user: User, name: str, options: Mapping[str, Any]) -> bool:
    """Keep the choices; if they need the files to be read again, queue that and return True."""
    row = _unfinished(row, user)
    before, row.options = row.options, _checked(options)
    row.name = name.strip() or row.name
    changed = {key for key in before | row.options if before.get(key) != row.options.get(key)}
    if changed <= {"class_names"} and row.job.status == Job.Status.DONE:
        row.save()
        return False
    files_release([row.pixels.name, row.index.name])
    row.outcome, row.pixels, row.index = {"choices": row.outcome.get("choices", {})}, "", ""
    _queue_reading(row, user)
    return True


def import_finish(*, row: Import, user: User) -> TeamDataset:
    """Make the dataset that the preview shows."""
    require_role(user=user, team=row.team, at_least=Role.MEMBER)
    row.refresh_from_db()
    if row.dataset:
        return row.dataset
    if not row.pixels:
        raise ConflictError("There is no preview to import yet.")
    data = preview_open(row)
    names = row.options.get("class_names", {})
    data = renamed(data, {old: new for old, new in names.items() if old in data.classes})
    if len(data.classes) < 2:
        raise InputError("All the classes have the same name. A dataset needs at least two.")
    with releasing_unclaimed():
        version = version_store(data, same_pixels_as=DatasetVersion(pixels=row.pixels.name))
        with transaction.atomic():
            current = _unfinished(row, user)
            if current.pixels != row.pixels:
                raise ConflictError("Someone has just changed this import. Look at it again.")
            if TeamDataset.objects.filter(team=row.team, name=row.name).exists():
                raise InputError(f"The team already has a dataset called “{row.name}”.")
            return import_record(current, version)


@transaction.atomic
def import_discard(*, row: Import, user: User) -> None:
    _unfinished(row, user).job.delete()


def import_record(row: Import, version: DatasetVersion) -> TeamDataset:
    """Add the dataset with a stored version as its first. Call it inside a transaction."""
    files_release([row.pixels.name, row.index.name])
    row.name, row.pixels, row.index = _free_name(row.team, row.name), "", ""
    row.dataset = _dataset_add(row.team, row.created_by, row.name, row.credit, version)
    if not row.is_scrubbed:
        title = f"Keep the files of {row.name}"
        row.scrub_job = _job(row, row.created_by, kind="import_scrub", title=title, background=True)
    row.save()
    return row.dataset


def imports_expire(**signal: object) -> None:
    """Delete what was uploaded and then left, and any files that still tell a photo's place."""
    old = Import.objects.filter(job__created_at__lt=timezone.now() - UNFINISHED_LIFETIME)
    Job.objects.filter(dataset_import__in=old.filter(dataset=None)).delete()
    unscrubbed = old.filter(is_scrubbed=False).exclude(source="")
    with transaction.atomic():
        files_release(list(unscrubbed.values_list("source", flat=True)))
        unscrubbed.update(source="")


def sample_add(*, team: Team, user: User, **signal: object) -> None:
    _dataset_add(team, user, SAMPLE_NAME, SAMPLE_CREDIT, version_store(mnist_sample()))


def preview_open(row: Import) -> Dataset:
    return stored_open(row.pixels.name, row.index.name, tuple(row.outcome["classes"]))


def bundle_store(files: Iterable[tuple[str, IO[bytes]]]) -> str:
    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as bundle:
        pack(files, bundle)
        return file_store(bundle)


def name_from_file(name: str) -> str:
    return re.sub(r"(?<=.)(\.[A-Za-z]\w{0,6}){1,2}$", "", name)


def _checked(options: Mapping[str, Any]) -> dict[str, Any]:
    return ReadOptions.checked(options).model_dump(exclude_defaults=True)


@transaction.atomic
def _begin(row: Import, *, team: Team, user: User, name: str) -> Import:
    row.team, row.created_by, row.name = team, user, _free_name(team, name or "New dataset")
    _queue_reading(row, user)
    return row


def _queue_reading(row: Import, user: User) -> None:
    """Deleting the job before stops it, if it still runs."""
    earlier = row.job_id
    row.job = _job(row, user, kind="import_read", title=f"Import {row.name}")
    row.save()
    Job.objects.filter(pk=earlier).delete()


def _job(row: Import, user: User | None, **details: Any) -> Job:
    url = row.get_absolute_url()
    return job_enqueue(team=row.team, user=user, queue=Queue.QUICK, url=url, **details)


def _unfinished(row: Import, user: User) -> Import:
    """The row afresh, locked until the transaction ends."""
    require_role(user=user, team=row.team, at_least=Role.MEMBER)
    current = Import.objects.select_for_update().filter(pk=row.pk, dataset=None).first()
    if current is None:
        raise ConflictError("This import has already been finished or discarded.")
    return current


def _dataset_add(
    team: Team, user: User | None, name: str, credit: str, version: DatasetVersion
) -> TeamDataset:
    dataset = TeamDataset.objects.create(team=team, created_by=user, name=name, credit=credit)
    version.summary = "Imported"
    version_add(version=version, dataset=dataset, user=user)
    return dataset


def _free_name(team: Team, name: str) -> str:
    name = " ".join(name.replace("\0", "").split())[:MOST_NAME_LENGTH]
    taken = set(TeamDataset.objects.filter(team=team).values_list("name", flat=True))
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(free for free in names if free not in taken)
