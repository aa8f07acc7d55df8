"""A backup's rows and files, put into whichever database and storage the environment names.

Restoring an embedded installation and moving one to team mode are therefore the same thing.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction

from apps.common.file_names import file_fields
from apps.common.files import file_store_as
from apps.jobs.models import Worker
from apps.teams.models import Team, User
from ocrsite.home import DATABASE, FILES, SECRET_KEY
from ocrsite.ml.errors import InputError
from ocrsite.startup import migrate

BACKUP = "backup"
# Migrating fills their tables, and no row of ours refers to them.
SELF_FILLING_APPS = ("auth", "contenttypes")


def restore(archive: ZipFile) -> list[str]:
    """Return the names of any files that were lost before the backup was made."""
    migrate()
    if User.objects.exists() or Team.objects.exists():
        raise InputError("This installation already has accounts. Restore into a new one.")
    tables = [each for each in apps.get_models() if each._meta.app_label not in SELF_FILLING_APPS]
    with _database_in(archive):
        migrate(BACKUP)
        Worker.objects.using(BACKUP).delete()
        lost = _copy_files(archive, tables)
        _copy_rows(tables)
    if SECRET_KEY in archive.namelist():
        (settings.HOME / SECRET_KEY).touch(mode=0o600)
        (settings.HOME / SECRET_KEY).write_bytes(archive.read(SECRET_KEY))
    return lost


@contextmanager
def _database_in(archive: ZipFile) -> Iterator[None]:
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        path = Path(archive.extract(DATABASE, folder))
        sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": {}}
        connections.settings[BACKUP] = connection.settings_dict | sqlite
        try:
            yield
        finally:
            connections[BACKUP].close()


def _copy_files(archive: ZipFile, tables: list[type[models.Model]]) -> list[str]:
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    names = {
        name
        for table in tables
        for field in file_fields(table)
        for name in table._base_manager.using(BACKUP).values_list(field, flat=True)
        if name
    }
    lost = {name for name in names if f"{FILES}/{name}" not in sizes}
    for name in names - lost:
        member = f"{FILES}/{name}"
        if not (default_storage.exists(name) and default_storage.size(name) == sizes[member]):
            default_storage.delete(name)
            with archive.open(member) as content:
                file_store_as(name, content)
    return sorted(lost)


@transaction.atomic
def _copy_rows(tables: list[type[models.Model]]) -> None:
    """Foreign keys are checked at the commit, so the tables may come in any order."""
    for table in tables:
        for row in table._base_manager.using(BACKUP).iterator():
            row.save_base(raw=True, using=DEFAULT_DB_ALIAS)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
