"""Bringing Django up, and making a data folder ready to serve from."""

import gc
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command, execute_from_command_line
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from ocrsite.ml.errors import InputError

MIGRATION_LOCK = 0x0C2517E


def setup_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ocrsite.settings")
    with loading():
        django.setup()


@contextmanager
def loading() -> Iterator[None]:
    """For a block of imports, whose objects the garbage collector would examine again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def keep_temporary_files_at_home() -> None:
    """Uploads and downloads are spooled to the temporary folder, and /tmp is often memory."""
    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)


def manage(arguments: Sequence[str]) -> None:
    setup_django()
    execute_from_command_line(["ocrsite manage", *arguments])


def migrate(alias: str = DEFAULT_DB_ALIAS) -> None:
    """Bring the database up to date; asking first spares a usual start most of a second."""
    with _one_process_at_a_time():
        executor = MigrationExecutor(connections[alias])
        loader = executor.loader
        replaced = {old for each in loader.disk_migrations.values() for old in each.replaces}
        if loader.applied_migrations.keys() - loader.disk_migrations.keys() - replaced:
            raise InputError("This database is from a newer ocrsite. Upgrade to open it.")
        if not executor.migration_plan(loader.graph.leaf_nodes()):
            return
        if loader.applied_migrations and alias == DEFAULT_DB_ALIAS:
            _copy_embedded_database(len(loader.applied_migrations))
        call_command("migrate", database=alias, verbosity=0, skip_checks=True)


def collect_static() -> None:
    """Copy and compress the static files, once for each version of them."""
    collected = settings.STATIC_ROOT / ".collected"
    with FileLock(settings.HOME / "static.lock"):
        if collected.exists():
            return
        shutil.rmtree(settings.STATIC_ROOT.parent, ignore_errors=True)
        # What the wheels bring besides plotly.js, htmx 2 and Swagger UI.
        unused = ["datasets/*.gz", "*.json", "widgetbundle.js", "htm*-4*", "ext", "redoc*", "*.map"]
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=unused)
        collected.touch()


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        raise InputError(f"Cannot open the database: {error}".splitlines()[0]) from error
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migration.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def _copy_embedded_database(applied: int) -> None:
    """The name tells how far it was migrated, so that a retry never replaces an earlier state."""
    if connection.vendor != "sqlite":
        return
    copy: Path = settings.HOME / "copies" / f"before-migration-{applied + 1}.sqlite3"
    copy.parent.mkdir(mode=0o700, exist_ok=True)
    with closing(sqlite3.connect(copy)) as target:
        connection.connection.backup(target)
    print(f"Upgrading the database. It is kept as it was in {copy}.", flush=True)
