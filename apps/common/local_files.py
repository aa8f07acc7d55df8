"""What a process keeps on its own disk: copies of remotely stored files, and temporary ones."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import IO

from django.conf import settings

from apps.common.file_names import files_unnamed

TEMPORARY_LIFETIME = timedelta(days=1)


def cache_fetch(name: str, fetch: Callable[[str], IO[bytes]]) -> Path:
    """The copy of a stored file. The least recently used copies make room for a new one."""
    path = _cache() / name
    with suppress(FileNotFoundError):
        os.utime(path)
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        draft = Path(folder, name)
        with fetch(name) as remote, draft.open("wb") as local:
            shutil.copyfileobj(remote, local)
            local.flush()
            os.fsync(local.fileno())
        _trim_cache(settings.MOST_CACHED_BYTES - draft.stat().st_size)
        draft.replace(path)
    return path


def cache_forget(name: str) -> None:
    (_cache() / name).unlink(missing_ok=True)


def local_files_tidy() -> None:
    """Drop copies of files that have been deleted, and what killed processes were writing."""
    for name in files_unnamed(path.name for path in _cache().glob("*")):
        cache_forget(name)
    before = time.time() - TEMPORARY_LIFETIME.total_seconds()
    for path, status in _listing(settings.FILE_UPLOAD_TEMP_DIR):
        if status.st_mtime < before:
            (shutil.rmtree if path.is_dir() else os.unlink)(path)


def _trim_cache(room_bytes: int) -> None:
    for path, status in sorted(_listing(_cache()), key=lambda copy: -copy[1].st_mtime_ns):
        room_bytes -= status.st_size
        if room_bytes < 0:
            path.unlink(missing_ok=True)


def _listing(folder: Path) -> list[tuple[Path, os.stat_result]]:
    found = []
    for path in folder.iterdir():
        with suppress(FileNotFoundError):  # Other processes share the folder.
            found.append((path, path.lstat()))
    return found


def _cache() -> Path:
    return settings.HOME / "cache" / "files"
