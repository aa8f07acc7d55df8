"""An import's two jobs: reading the files, and repacking them to be kept."""

import tempfile
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings

from apps.common.files import file_path, file_store, files_release
from apps.datasets.importing.models import Import
from apps.datasets.importing.services import bundle_store, import_record
from apps.datasets.versions import version_store
from apps.jobs.attempts import Attempt
from apps.jobs.handlers import handler
from ocrsite.ml.catalogue import CATALOGUE, download
from ocrsite.ml.errors import InputError
from ocrsite.ml.readers import AmbiguityError, Bundle, Reading, ReadOptions, read_dataset
from ocrsite.ml.readers.bundles import repack_without_metadata


@handler("import_read")
def import_read(attempt: Attempt) -> None:
    row = attempt.job.dataset_import
    if not row.source:
        _download(row, attempt)
    # The preview shows the classes as they were read, beside their new names.
    options = ReadOptions(**row.options | ({"class_names": {}} if row.wants_preview else {}))
    attempt.report(0, "Reading")
    try:
        reading = read_dataset(_bundle(row), options, partial(attempt.report, stage="Reading"))
    except AmbiguityError as error:
        if not row.wants_preview:
            raise
        question = {"text": error.question, "option": error.option}
        row.outcome = {"question": question, "choices": {error.option: error.choices}}
        with attempt.finishing():
            row.save(update_fields=["outcome"])
        return
    data = reading.for_training()
    attempt.report(1, "Saving")
    version = version_store(data)
    row.outcome = _outcome(reading)
    with attempt.finishing():
        if row.wants_preview:
            row.pixels, row.index = version.pixels.name, version.index.name
            row.save(update_fields=["outcome", "pixels", "index"])
        else:
            import_record(row, version)


@handler("import_scrub")
def import_scrub(attempt: Attempt) -> None:
    row = Import.objects.filter(scrub_job=attempt.job).exclude(source="").first()
    if row is None:
        raise InputError("These files have been deleted.")
    unused = {item["file"] for item in row.outcome["skipped"]}
    report = partial(attempt.report, stage="Removing location data")
    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as kept:
        try:
            repack_without_metadata(_bundle(row), ReadOptions(**row.options), unused, kept, report)
        except InputError as error:
            row.outcome["not_kept"] = str(error)
            name = ""
        else:
            name = file_store(kept)
    with attempt.finishing():
        files_release([row.source.name])
        row.source, row.is_scrubbed = name, True
        row.save(update_fields=["source", "is_scrubbed", "outcome"])


def _download(row: Import, attempt: Attempt) -> None:
    """The files are saved at once, so that a retry or another choice does not fetch them again."""
    report = partial(attempt.report, stage="Downloading")
    report(0)
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        paths = download(CATALOGUE[row.catalogue_key], Path(folder), report)
        with ExitStack() as stack:
            row.source = bundle_store((p.name, stack.enter_context(p.open("rb"))) for p in paths)
    Import.objects.filter(pk=row.pk).update(source=row.source.name)


def _bundle(row: Import) -> Bundle:
    return Bundle(file_path(row.source.name))


def _outcome(reading: Reading) -> dict[str, Any]:
    return {
        "classes": reading.dataset.classes,
        "assumptions": reading.assumptions + reading.split_notes(),
        "skipped": [asdict(item) for item in reading.skipped],
        "chosen": reading.chosen,
        "choices": reading.choices,
        "brought_split": reading.brought_test_split and not reading.is_all_test,
    }
