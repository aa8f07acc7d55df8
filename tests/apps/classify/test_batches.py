import csv
import io
import zipfile
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from apps.classify.models import Batch
from apps.classify.services import batch_start, batches_expire
from apps.jobs.models import Job
from apps.jobs.services import job_cancel
from ocrsite.ml.errors import InputError
from ocrsite.ml.images import photo_files
from tests.photos import digits, saved, scene, with_place
from tests.world import run_jobs


@pytest.fixture
def start(world):
    model = world.add_model(digits(), "digits")

    def begin(files):
        uploads = [SimpleUploadedFile(name, content) for name, content in files.items()]
        return batch_start(model=model, files=uploads, user=world.member)

    return begin


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_bad_files_are_listed_and_the_rest_are_read(world, start):
    archive = zipped({"a/<b>.png": saved(scene("35\n80"), "PNG"), "__MACOSX/._b.png": b"x"})
    batch = start(
        {
            "=1+1.jpg": saved(scene("029")),
            "notes.txt": b"words",
            "good.zip": archive,
            "cut.zip": archive[:200],
            "blank.jpg": saved(scene("")),
        }
    )
    run_jobs()
    download = world.client("viewer").get(f"/batches/{batch.pk}/csv/").getvalue()
    rows = list(csv.DictReader(io.StringIO(download.decode("utf-8-sig"))))
    assert [(row["file"], row["text"], row["error"][:20]) for row in rows] == [
        ("'=1+1.jpg", "029", ""),
        ("notes.txt", "", "This is not a JPEG, "),
        ("good.zip/a/<b>.png", "35\n80", ""),
        ("blank.jpg", "", ""),
        ("cut.zip", "", "This file is damaged"),
    ]
    assert float(rows[0]["confidence"]) > 0.9
    page = world.client().get(batch.get_absolute_url(), {"verdict": "sure"}).text
    assert "a/&lt;b&gt;.png" in page
    assert "notes.txt" not in page


def test_the_upload_goes_once_it_is_read(start, committed):
    batch = start({"a.jpg": with_place(scene("4"))})
    with committed():
        run_jobs()
    assert batch.photos.get().text == "4"
    assert not default_storage.exists(batch.upload.name)


def test_a_batch_that_was_stopped_and_left_goes_with_its_photos(world, start, committed):
    old, recent = (start({"a.jpg": with_place(scene("4"))}) for _ in range(2))
    for batch in (old, recent):
        job_cancel(job=batch.job, user=world.member)
    Job.objects.filter(batch=old).update(finished_at=timezone.now() - timedelta(days=3))
    with committed():
        batches_expire()
    assert list(Batch.objects.all()) == [recent]
    assert not default_storage.exists(old.upload.name)


def test_an_empty_upload_makes_no_batch(start):
    with pytest.raises(InputError, match="empty"):
        start({"a.jpg": b""})
    assert not Job.objects.filter(kind="batch").exists()


@pytest.mark.parametrize(("count", "cause"), [(0, "no photos"), (3, "over the limit of 2")])
def test_a_zip_of_too_few_or_too_many_fails_with_the_cause(start, monkeypatch, count, cause):
    monkeypatch.setattr(photo_files, "MOST_PHOTOS", 2)
    batch = start({"all.zip": zipped({f"{number}.jpg": b"x" for number in range(count)})})
    run_jobs()
    assert cause in Job.objects.get(batch=batch).error


def test_a_batch_outlives_its_model(world, start):
    batch = start({"a.jpg": saved(scene("4"))})
    batch.model.delete()
    run_jobs()
    assert "The model has been deleted" in world.client().get(batch.get_absolute_url()).text
