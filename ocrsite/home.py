"""The data folder: where it is, and the secret key that it keeps."""

import os
import secrets
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """`OCRSITE_HOME` or the user's data directory, made on first use for that user alone."""
    folder = (
        Path(os.environ.get("OCRSITE_HOME") or user_data_path("ocrsite")).expanduser().resolve()
    )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / "tmp").mkdir(mode=0o700, exist_ok=True)
    return folder


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        draft = folder / "tmp" / secrets.token_hex()
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50))
        draft.replace(path)
    return path.read_text()
