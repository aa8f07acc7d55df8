"""Stored files. Each has a random name and never changes, so it can be shared and cached freely.

A file is written before the row that names it, so nobody sees part of one, and it goes when no
`FileField` names it any more.
"""

import io
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

import numpy as np
from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import models, transaction
from django.utils import timezone
from numpy.typing import NDArray

UNCLAIMED_LIFETIME = timedelta(days=1)

_stored: ContextVar[list[str]] = ContextVar("stored")


def file_store(content: bytes | IO[bytes], suffix: str = "") -> str:
    """Store `content`, and return the name to give to a `FileField`."""
    name = uuid4().hex + suffix
    try:
        if isinstance(content, bytes):
            content = io.BytesIO(content)
        default_storage.save(name, content if isinstance(content, File) else File(content))
        if isinstance(default_storage, FileSystemStorage):
            with default_storage.open(name) as stored:
                os.fsync(stored.fileno())
    except BaseException:
        default_storage.delete(name)
        raise
    _stored.get([]).append(name)
    return name


@contextmanager
def releasing_unclaimed() -> Iterator[None]:
    """However this block ends, the files that it stored but gave to no row are deleted."""
    token = _stored.set([])
    try:
        yield
    finally:
        files_release(_stored.get())
        _stored.reset(token)


def file_path(name: str) -> Path:
    """The stored file on this machine's disk; one in remote storage is fetched once."""
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(name))
    cached = _cached(name)
    if not cached.exists():
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
            draft = Path(folder, name)
            with default_storage.open(name) as remote, draft.open("wb") as local:
                shutil.copyfileobj(remote, local)
            draft.replace(cached)
    return cached


def arrays_store(**arrays: Any) -> str:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return file_store(buffer, ".npz")


def arrays_load(name: str) -> dict[str, NDArray[Any]]:
    with np.load(file_path(name)) as arrays:
        return dict(arrays)


def files_release(names: Iterable[str]) -> None:
    """Once the transaction commits, delete those of these files that no row names."""
    transaction.on_commit(partial(_delete_unnamed, set(filter(None, names))), robust=True)


def files_sweep() -> None:
    """Delete what jobs that were killed had stored but not yet given to a row."""
    if isinstance(default_storage, FileSystemStorage) and not default_storage.exists(""):
        return
    before = timezone.now() - UNCLAIMED_LIFETIME
    names = iter(default_storage.listdir("")[1])
    while batch := set(islice(names, 500)):
        for name in _unnamed(batch):
            if default_storage.get_modified_time(name) < before:
                default_storage.delete(name)


def release_files_of_deleted_row(instance: models.Model, **signal: object) -> None:
    files_release(getattr(instance, field).name for field in file_fields(type(instance)))


def file_fields(model: type[models.Model]) -> Iterator[str]:
    return (field.name for field in model._meta.fields if isinstance(field, models.FileField))


def _delete_unnamed(names: set[str]) -> None:
    for name in _unnamed(names):
        default_storage.delete(name)
        _cached(name).unlink(missing_ok=True)


def _unnamed(names: set[str]) -> set[str]:
    for model in apps.get_models():
        for field in file_fields(model):
            rows = model._base_manager.filter(**{f"{field}__in": names})
            names = names - set(rows.values_list(field, flat=True))
    return names


def _cached(name: str) -> Path:
    return settings.HOME / "cache" / "files" / name
