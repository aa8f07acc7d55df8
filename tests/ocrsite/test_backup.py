import io
import json
import sqlite3
import subprocess
import threading
import zipfile
from contextlib import closing
from itertools import count

import pytest

from ocrsite.backup import MANIFEST, backup_open, backup_write
from ocrsite.ml.errors import InputError
from tests.site import OCRSITE, Site


@pytest.fixture
def home(tmp_path):
    for folder in ("files", "tmp"):
        (tmp_path / folder).mkdir()
    (tmp_path / "files" / "0").write_text("0")
    with closing(sqlite3.connect(tmp_path / "ocrsite.sqlite3")) as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE job AS SELECT '0' AS file")
    return tmp_path


def test_a_backup_holds_every_file_that_its_database_names_however_fast_they_change(
    home, tmp_path_factory
):
    stopping = threading.Event()

    def keep_checkpointing():
        with closing(sqlite3.connect(home / "ocrsite.sqlite3", isolation_level=None)) as database:
            for step in count(1):
                (home / "files" / str(step)).write_text(str(step))
                database.execute("UPDATE job SET file = ?", [str(step)])
                (home / "files" / str(step - 1)).unlink()
                if stopping.wait(0.0002):
                    return

    writer = threading.Thread(target=keep_checkpointing)
    writer.start()
    try:
        backups = [io.BytesIO() for _ in range(25)]
        for backup in backups:
            backup_write(home, backup)
    finally:
        stopping.set()
        writer.join()

    names = set()
    for archive in map(zipfile.ZipFile, backups):
        copy = archive.extract("ocrsite.sqlite3", tmp_path_factory.mktemp("copy"))
        with closing(sqlite3.connect(copy)) as database:
            [(name,)] = database.execute("SELECT file FROM job")
        assert archive.read(f"files/{name}").decode() == name
        names.add(name)
    assert len(names) > 1


@pytest.mark.parametrize(
    "harm", ["cut short", "one byte changed", "no zip", "another zip", "newer"]
)
def test_an_unsound_backup_is_refused(harm, home):
    (home / "files" / "0").write_text("the pixels")
    whole, other = io.BytesIO(), io.BytesIO()
    backup_write(home, whole)
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr(MANIFEST if harm == "newer" else "a", json.dumps({"format_version": 2}))
    contents = {
        "cut short": whole.getvalue()[:-30],
        "one byte changed": whole.getvalue().replace(b"the pixels", b"the pixelz"),
        "no zip": b"",
    }
    (home / "backup.zip").write_bytes(contents.get(harm, other.getvalue()))
    reason = "newer ocrsite" if harm == "newer" else "not a whole backup"
    with pytest.raises(InputError, match=reason), backup_open(home / "backup.zip"):
        pass


@pytest.mark.parametrize(
    ("environment", "reason"),
    [({}, "There is no installation in"), ({"DATABASE_URL": "sqlite://"}, "use pg_dump")],
)
def test_a_backup_that_would_hold_nothing_is_refused(environment, reason, tmp_path):
    site = Site(tmp_path / "misspelt", **environment)
    command = [*OCRSITE, "backup", tmp_path / "backup.zip"]
    ended = subprocess.run(command, env=site.environment, capture_output=True, text=True)
    assert ended.returncode == 1
    assert reason in ended.stderr
    assert list(tmp_path.iterdir()) == []
