import io
import os
import time

import numpy as np
import pytest
from django.core.files.storage import default_storage

from apps.common import files
from apps.common.file_names import file_name_new
from apps.common.files import (
    StorageError,
    arrays_load,
    arrays_store,
    file_path,
    file_store,
    files_release,
    files_sweep,
)
from apps.common.local_files import local_files_tidy
from apps.datasets.versions import version_open
from apps.jobs.models import Job
from ocrsite.ml.errors import InputError

pytestmark = pytest.mark.django_db


@pytest.fixture
def remote(settings, tmp_path):
    """A storage that, like S3, has no path on this machine."""
    in_memory = {"BACKEND": "django.core.files.storage.InMemoryStorage"}
    settings.STORAGES = settings.STORAGES | {"default": in_memory}
    settings.HOME = tmp_path
    return tmp_path / "cache" / "files"


def age(path):
    os.utime(path, (time.time() - 2 * 86400,) * 2)


def test_a_write_that_breaks_off_leaves_no_file():
    class Failing(io.BytesIO):
        def read(self, size=-1):
            if self.tell():
                raise OSError("The source went away")
            return super().read(size)

    file_store(b"makes the folder")
    before = set(default_storage.listdir("")[1])
    with pytest.raises(StorageError):
        file_store(Failing(bytes(200_000)))
    assert set(default_storage.listdir("")[1]) == before


def test_a_file_goes_only_with_the_last_row_that_names_it(world, committed):
    name = file_store(b"shared")
    first, second = (Job.objects.create(team=world.team, checkpoint=name) for _ in range(2))
    with committed():
        first.delete()
    assert default_storage.exists(name)
    with committed():
        second.delete()
    assert not default_storage.exists(name)


def test_the_sweep_takes_only_this_databases_old_leftovers(world):
    named, leftover, being_stored = (file_store(b"x") for _ in range(3))
    Job.objects.create(team=world.team, checkpoint=named)
    anothers = default_storage.save("0" * 8 + file_name_new("")[8:], io.BytesIO(b"x"))
    for name in (named, leftover, anothers):
        age(file_path(name))
    files_sweep()
    names = (named, leftover, being_stored, anothers)
    assert [name for name in names if not default_storage.exists(name)] == [leftover]


def test_a_dataset_from_a_newer_release_is_refused(world, monkeypatch):
    assert arrays_load(arrays_store(a=np.arange(3))).keys() == {"a"}
    with monkeypatch.context() as newer:
        newer.setattr(files, "FORMAT_VERSION", files.FORMAT_VERSION + 1)
        version = world.version
    with pytest.raises(InputError, match="newer ocrsite"):
        version_open(version)


def test_a_remote_file_is_fetched_once_and_forgotten_with_its_original(remote, committed):
    name = file_store(b"pixels")
    assert file_path(name).read_bytes() == b"pixels"
    default_storage.delete(name)
    assert file_path(name).read_bytes() == b"pixels"
    with committed():
        files_release([name])
    with pytest.raises(StorageError, match="The file storage failed"):
        file_path(name)


def test_the_least_recently_used_copy_makes_room(remote, settings):
    settings.MOST_CACHED_BYTES = 250
    used_again, unused, new = (file_store(bytes(100)) for _ in range(3))
    age(file_path(used_again))
    age(file_path(unused))
    file_path(used_again), file_path(new)
    assert {path.name for path in remote.iterdir()} == {used_again, new}
    assert len(file_path(file_store(bytes(1000))).read_bytes()) == 1000


def test_tidying_drops_copies_of_deleted_files_and_old_temporary_ones(remote, world, settings):
    kept, deleted_elsewhere = file_store(b"x"), file_store(b"x")
    Job.objects.create(team=world.team, checkpoint=kept)
    old, recent = (settings.FILE_UPLOAD_TEMP_DIR / name for name in ("old", "recent"))
    old.mkdir(), recent.touch(), age(old)
    paths = [file_path(kept), file_path(deleted_elsewhere), old, recent]
    local_files_tidy()
    assert [path.exists() for path in paths] == [True, False, False, True]
