import sqlite3
from contextlib import closing

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from ocrsite.ml.errors import InputError
from ocrsite.startup import migrate


@pytest.mark.django_db(transaction=True)
def test_the_embedded_database_is_copied_before_it_is_migrated(world, settings, tmp_path):
    if connection.vendor != "sqlite":
        pytest.skip("only the embedded database is copied")
    settings.HOME = tmp_path
    migrate()
    assert not (tmp_path / "copies").exists()

    call_command("migrate", "sessions", "zero", verbosity=0)
    migrate()
    assert "django_session" in connection.introspection.table_names()
    [copy] = (tmp_path / "copies").iterdir()
    with closing(sqlite3.connect(copy)) as before:
        assert ("Lab",) in before.execute("SELECT name FROM teams_team")
        assert ("django_session",) not in before.execute("SELECT name FROM sqlite_master")


@pytest.mark.django_db
def test_a_database_from_a_newer_release_is_refused():
    MigrationRecorder(connection).record_applied("jobs", "9999_from_the_future")
    with pytest.raises(InputError, match="newer ocrsite"):
        migrate()
