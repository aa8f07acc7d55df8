from datetime import timedelta

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from apps.common.files import file_path
from apps.datasets.importing.models import Import
from apps.datasets.importing.services import imports_expire
from apps.datasets.models import TeamDataset
from apps.datasets.versions import version_open
from apps.jobs.models import Job
from tests.ocrsite.ml.readers.files import FLAT, X, Y, idx, pictures, table, zipped
from tests.photos import with_place
from tests.world import run_jobs

FOLDERS = pictures(lambda index, label: f"digits/{label}/{index}.png")
DIGITS = {"digits.zip": zipped(FOLDERS)}


@pytest.fixture
def client(world):
    return world.client("member")


def send(client, files):
    uploads = [SimpleUploadedFile(name, content) for name, content in files.items()]
    return client.post(reverse("datasets:import_start", args=["lab"]), {"files": uploads})


def upload(client, files):
    """The address of the preview, once the files have been read."""
    url = send(client, files).url
    run_jobs()
    return url


def finish(client, url, name="Mine", **choices):
    return client.post(url, {"name": name, "finish": "", **choices}, follow=True)


def imported(name="Mine"):
    return version_open(TeamDataset.objects.get(name=name).versions.get())


def test_nothing_is_made_until_the_preview_is_accepted(client):
    url = upload(client, {"digits.zip": zipped(FOLDERS | {"digits/3/torn.png": b"\x89PNG"})})
    page = client.get(url)
    assert [row[2] for row in page.context["classes"]] == np.bincount(Y).tolist()
    assert sum(page.context["splits"].values()) == len(X)
    assert "digits/3/torn.png" in page.text
    assert b"digits/3/torn.png" in client.get(f"{url}skipped.csv").getvalue()
    assert not TeamDataset.objects.filter(name="digits").exists()

    finish(client, url, "digits")
    assert sorted(map(bytes, imported("digits").images)) == sorted(map(bytes, X))
    assert Job.objects.filter(checkup__version__dataset__name="digits").exists()


def test_loose_files_are_read_together(client):
    finish(client, upload(client, {"pictures": idx(X), "answers": idx(Y)}))
    assert (imported().labels == Y).all()


def test_a_changed_choice_is_previewed_before_it_is_imported(client):
    url = upload(client, {"a.csv": table(Y, FLAT)})
    choices = {"invert": "True", "transpose": "True"}
    assert "look at the new preview first" in finish(client, url, **choices).text
    assert not Import.objects.get().dataset
    run_jobs()
    finish(client, url, **choices)
    assert (imported().images == ~X.transpose(0, 2, 1)).all()


def test_classes_are_named_and_merged_in_the_preview(client):
    url = upload(client, DIGITS)
    assert "There are 10 classes, and 3 names" in finish(client, url, all_names="abc").text
    assert "needs at least two" in finish(client, url, all_names="a" * 10).text
    finish(client, url, all_names="NA 01 / a A ж ж _ 10 2")
    assert set(imported().classes) == {"NA", "01", "/", "a", "A", "ж", "_", "10", "2"}


def test_two_equally_good_readings_are_asked_about(client):
    header = ["p", "q", *(f"pixel{n}" for n in range(784))]
    url = upload(client, {"a.csv": table(Y, np.arange(len(Y)) % 3, FLAT, header=header)})
    assert "more than one way" in client.get(url).text
    client.post(url, {"name": "Mine", "label_column": "q"})
    run_jobs()
    finish(client, url, label_column="q")
    assert imported().classes == ("0", "1", "2")


def test_files_without_images_say_why_and_can_be_discarded(client):
    url = upload(client, {"digits.xlsx": b"\0\1"})
    assert "Save this spreadsheet as CSV" in client.get(url).text
    client.post(f"{url}discard/")
    assert not Import.objects.exists()


def test_an_empty_upload_is_refused(client):
    assert send(client, {"a.csv": b""}).status_code == 400
    assert not Import.objects.exists()


def test_a_name_that_is_taken_loses_nothing(client, world):
    url = upload(client, DIGITS)
    assert "already has a dataset" in finish(client, url, world.version.dataset.name).text
    finish(client, url)
    assert len(imported()) == len(X)


def test_pressing_import_twice_makes_one_dataset(client):
    url, before = upload(client, DIGITS), TeamDataset.objects.count()
    assert finish(client, url).redirect_chain == finish(client, url, "Again").redirect_chain
    assert TeamDataset.objects.count() == before + 1


def test_the_files_are_kept_without_their_place_and_import_again_at_another_size(client):
    photos = {f"{Y[n]}/{n}.jpg": with_place(X[n]) for n in range(len(X))}
    url = upload(client, {"photos.zip": zipped(photos, method=0)})
    finish(client, url)
    assert b"Somewhere private" in file_path(Import.objects.get().source.name).read_bytes()
    run_jobs()
    assert b"Somewhere private" not in file_path(Import.objects.get().source.name).read_bytes()

    again = client.post(f"{url}repeat/", {"size": 16}).url
    run_jobs()
    finish(client, again, "Small", size=16)
    assert imported("Small").images.shape == (len(X), 16, 16)


def test_an_upload_that_was_left_expires(client):
    upload(client, DIGITS)
    imports_expire()
    assert Import.objects.exists()
    Job.objects.update(created_at=timezone.now() - timedelta(days=3))
    imports_expire()
    assert not Import.objects.exists()
