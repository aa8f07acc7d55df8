"""Stored files. Each has a random name and never changes, so it can be shared and cached freely.

A file is written before the row that names it, so nobody sees part of one, and it goes when no
`FileField` names it any more.
"""

import errno
import io
import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import timedelta
from pathlib import Path
from typing import IO, Any

import numpy as np
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import models, transaction
from django.utils import timezone
from numpy.typing import NDArray

from apps.common.file_names import database_mark, file_fields, file_name_new, files_unnamed
from apps.common.local_files import cache_fetch, cache_forget
from ocrsite.ml.errors import InputError, UserError

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
UNCLAIMED_LIFETIME = timedelta(days=1)
# Files never take the last of the disk, which the database needs even to record a failure.
SPARE_BYTES = 32 * 2**20
DISK_FULL = "The server's disk is full. Free some space, and try again."

_stored: ContextVar[list[str]] = ContextVar("stored")


class StorageError(UserError):
    """A file could not be stored or fetched."""


def file_store(content: bytes | IO[bytes], suffix: str = "") -> str:
    """Store `content`, and return the name to give to a `FileField`."""
    name = file_name_new(suffix)
    file_store_as(name, io.BytesIO(content) if isinstance(content, bytes) else content)
    _stored.get([]).append(name)
    return name


def file_store_as(name: str, content: IO[bytes]) -> None:
    with _explaining_failure():
        try:
            default_storage.save(name, content if isinstance(content, File) else File(content))
            if isinstance(default_storage, FileSystemStorage):
                _settle(default_storage.path(name))
        except BaseException:
            with suppress(Exception):
                default_storage.delete(name)
            raise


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
    with _explaining_failure():
        return cache_fetch(name, default_storage.open)


def arrays_store(**arrays: Any) -> str:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, format_version=FORMAT_VERSION, **arrays)
    return file_store(buffer, ".npz")


def arrays_load(name: str) -> dict[str, NDArray[Any]]:
    with np.load(file_path(name)) as file:
        arrays = dict(file)
    if arrays.pop("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError("This data was stored by a newer ocrsite. Upgrade to open it.")
    return arrays


def files_release(names: Iterable[str]) -> None:
    """Once the transaction commits, delete those of these files that no row names."""
    unwanted = set(filter(None, names))

    def delete_unnamed_files() -> None:
        for name in files_unnamed(unwanted):
            default_storage.delete(name)
            cache_forget(name)

    transaction.on_commit(delete_unnamed_files, robust=True)


def files_sweep() -> None:
    """Delete what jobs that were killed had stored but not yet given to a row."""
    before = timezone.now() - UNCLAIMED_LIFETIME
    with suppress(FileNotFoundError):
        ours = [name for name in default_storage.listdir("")[1] if name.startswith(database_mark())]
        for name in files_unnamed(ours):
            if default_storage.get_modified_time(name) < before:
                default_storage.delete(name)


def release_files_of_deleted_row(instance: models.Model, **signal: object) -> None:
    """Within `releasing_unclaimed`, the files of all the rows deleted are looked into at once."""
    pending = _stored.get(None)
    release = files_release if pending is None else pending.extend
    release(getattr(instance, field).name for field in file_fields(type(instance)))


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def _settle(path: str) -> None:
    if shutil.disk_usage(path).free < SPARE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    with Path(path).open("rb") as file:
        os.fsync(file.fileno())


@contextmanager
def _explaining_failure() -> Iterator[None]:
    """Each storage has errors of its own, whose text may hold addresses that are not for users."""
    try:
        yield
    except Exception as error:
        logger.error("The file storage failed: %r", error)
        reason = f"The file storage failed ({type(error).__name__}). The log has more."
        raise StorageError(DISK_FULL if is_disk_full(error) else reason) from error
