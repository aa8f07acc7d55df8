"""Reading photos, and keeping what was read. Single photos are never stored."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

import numpy as np
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.utils import timezone

from apps.classify.models import Batch
from apps.common.files import releasing_unclaimed
from apps.datasets.editing.services import dataset_add_images
from apps.datasets.importing.services import bundle_store
from apps.datasets.models import DatasetVersion, TeamDataset
from apps.datasets.versions import version_add, version_open, version_store
from apps.jobs.models import Job, Queue
from apps.jobs.services import job_enqueue
from apps.teams.access import require_may_delete, require_role
from apps.teams.models import Role, Team, User
from apps.zoo.models import ZooModel
from ocrsite.ml.editing.wording import counted
from ocrsite.ml.errors import InputError
from ocrsite.ml.form import fit_character, measure_form
from ocrsite.ml.images.decoding import require_file_bytes
from ocrsite.ml.images.photos import Photo
from ocrsite.ml.images.sheets import as_dataset
from ocrsite.ml.images.transcript import WHOLE, Box, Transcript

UNREAD_LIFETIME = timedelta(days=2)


def photo_open(file: UploadedFile[bytes], *, quarter_turns: int = 0, crop: Box = WHOLE) -> Photo:
    """Then `photo.read(model_open(model))` gives a `Transcript`, for any number of models."""
    require_file_bytes(file.size or 0)
    return Photo.open(file.read(), quarter_turns=quarter_turns, crop=crop)


def characters_add(
    *, transcript: Transcript, labels: Mapping[int, str], dataset: TeamDataset, user: User
) -> DatasetVersion:
    """Make the dataset's next version, with the characters at these places under these labels."""
    form = measure_form(version_open(dataset.versions.latest("number")).images)
    images = np.stack([fit_character(ink, form) for ink in transcript.inks(labels)])
    summary = f"Added {counted(len(labels), 'character')} from a photo."
    names = list(labels.values())
    return dataset_add_images(
        dataset=dataset, images=images, names=names, user=user, summary=summary
    )


def characters_start_dataset(
    *, transcript: Transcript, labels: Mapping[int, str], name: str, team: Team, user: User
) -> DatasetVersion:
    """`characters_add` for a dataset that does not exist yet."""
    require_role(user=user, team=team, at_least=Role.MEMBER)
    with releasing_unclaimed():
        version = version_store(as_dataset(transcript.inks(labels), list(labels.values())))
        version.summary = f"Made from {counted(len(labels), 'character')} in a photo."
        try:
            with transaction.atomic():
                dataset = TeamDataset.objects.create(team=team, created_by=user, name=name)
                return version_add(version=version, dataset=dataset, user=user)
        except IntegrityError as error:
            raise InputError(f"The team already has a dataset called “{name}”.") from error


def batch_start(
    *, model: ZooModel, files: Sequence[UploadedFile[bytes]], user: User, single: bool = False
) -> Batch:
    """Queue a reading of photos, or of archives of them."""
    require_role(user=user, team=model.team, at_least=Role.MEMBER)
    if not any(file.size for file in files):
        raise InputError("The upload is empty. Choose photos, or a zip of them.")
    names = [file.name or "photo" for file in files]
    name = names[0][:150] + (f" and {len(names) - 1:,} more" if names[1:] else "")
    batch = Batch(team=model.team, created_by=user, name=name, model=model, single=single)
    with releasing_unclaimed():
        batch.upload = bundle_store(zip(names, (file.open() for file in files), strict=True))
        with transaction.atomic():
            batch.job = job_enqueue(
                team=model.team,
                user=user,
                kind="batch",
                queue=Queue.QUICK,
                title=f"Read {name}",
                url=batch.get_absolute_url(),
            )
            batch.save()
    return batch


def batch_delete(*, batch: Batch, user: User) -> None:
    """Deleting its job also stops it."""
    require_may_delete(thing=batch, user=user)
    batch.job.delete()


def batches_expire(**signal: object) -> None:
    """A batch that was stopped and then left still has its photos, which may tell their place."""
    Job.objects.filter(
        kind="batch",
        status__in=[Job.Status.FAILED, Job.Status.CANCELLED],
        finished_at__lt=timezone.now() - UNREAD_LIFETIME,
    ).delete()
