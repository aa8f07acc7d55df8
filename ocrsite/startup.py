"""Bringing Django up, and making a data folder ready to serve from."""

import os
from collections.abc import Sequence

import django
from django.conf import settings
from django.core.management import call_command, execute_from_command_line
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def setup_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ocrsite.settings")
    django.setup()


def manage(arguments: Sequence[str]) -> None:
    setup_django()
    execute_from_command_line(["ocrsite manage", *arguments])


def migrate() -> None:
    """Bring the database up to date; asking first spares a usual start most of a second."""
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, skip_checks=True)


def collect_static() -> None:
    """Copy and compress the static files, once for each version of them."""
    collected = settings.STATIC_ROOT / ".collected"
    if not collected.exists():
        # What the Plotly and django-htmx wheels bring besides plotly.js and htmx 2.
        unused = ["datasets/*.gz", "*.json", "widgetbundle.js", "htm*-4*", "ext"]
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=unused)
        collected.touch()
