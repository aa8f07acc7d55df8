"""An embedded installation as one zip file, taken while it runs.

Nothing here uses Django, so a data folder can be backed up before an upgrade has migrated it.
"""

import json
import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from ocrsite.home import DATABASE, FILES, SECRET_KEY
from ocrsite.ml.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "ocrsite-backup.json"


def backup_write(home: Path, out: BinaryIO) -> int:
    """Return how many stored files the backup holds."""
    with (
        tempfile.TemporaryDirectory(dir=home / "tmp") as folder,
        ZipFile(out, "w", strict_timestamps=False) as archive,
    ):
        frozen = Path(folder)
        _freeze(home, frozen)
        archive.writestr(MANIFEST, json.dumps({"format_version": FORMAT_VERSION}))
        archive.write(frozen / DATABASE, DATABASE, ZIP_DEFLATED)
        if (home / SECRET_KEY).exists():
            archive.write(home / SECRET_KEY, SECRET_KEY)
        files = sorted((frozen / FILES).iterdir())
        for path in files:
            archive.write(path, path.relative_to(frozen))
    return len(files)


@contextmanager
def backup_open(path: Path) -> Iterator[ZipFile]:
    """The archive, once every byte of it has been checked."""
    refusal = InputError(f"{path} is not a whole backup made by `ocrsite backup`.")
    try:
        with ZipFile(path) as archive:
            if json.loads(archive.read(MANIFEST))["format_version"] > FORMAT_VERSION:
                raise InputError(f"{path} was made by a newer ocrsite. Upgrade to restore it.")
            if archive.testzip() or DATABASE not in archive.namelist():
                raise refusal
    except (BadZipFile, KeyError, ValueError, zlib.error) as error:
        raise refusal from error
    with ZipFile(path) as archive:
        yield archive


def _freeze(home: Path, frozen: Path) -> None:
    """Put the database and its files, as they are at one moment, in the folder `frozen`.

    A file is deleted only after the last row that names it, so none that the database needs can
    go while its writers are held up. They wait only for the links to be made.
    """
    (frozen / FILES).mkdir()
    with _connect(home) as writer, _connect(home) as reader, _connect(frozen) as copy:
        writer.execute("BEGIN IMMEDIATE")
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM sqlite_master").fetchone()
        for path in (home / FILES).glob("*"):
            with suppress(FileNotFoundError):
                _link(path, frozen / FILES / path.name)
        writer.rollback()
        reader.backup(copy)


def _link(path: Path, link: Path) -> None:
    try:
        os.link(path, link)
    except OSError:  # The files may be on another disk, or on one that has no links.
        shutil.copyfile(path, link)


def _connect(folder: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(folder / DATABASE, timeout=30, isolation_level=None))
