"""The data folder: where it is, and the secret key that it keeps."""

import os
import secrets
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from ocrsite.ml.errors import InputError

DATABASE = "ocrsite.sqlite3"
FILES = "files"
SECRET_KEY = "secret_key"


def data_path() -> Path:
    chosen = os.environ.get("OCRSITE_HOME") or user_data_path("ocrsite")
    return Path(chosen).expanduser().resolve()


def data_folder() -> Path:
    """`OCRSITE_HOME` or the user's data directory, made on first use for that user alone."""
    folder = data_path()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "tmp").mkdir(mode=0o700, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(
            f"Cannot write to the data folder {folder}: {error.strerror}. Choose another --home."
        ) from error
    return folder


def stored_secret_key(folder: Path) -> str:
    path = folder / SECRET_KEY
    with FileLock(folder / "secret_key.lock"):
        if not (path.exists() and path.stat().st_size):
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
