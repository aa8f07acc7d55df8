"""The names of stored files, and which of them the database's rows hold."""

from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from itertools import islice
from uuid import uuid4

from django.apps import apps
from django.db import models
from django.db.migrations.recorder import MigrationRecorder


def file_name_new(suffix: str) -> str:
    return f"{database_mark()}-{uuid4().hex}{suffix}"


@cache
def database_mark() -> str:
    """How the names of this database's files begin. It comes from the moment of its making.

    Other files may share the folder or bucket, as when `DATABASE_URL` has just been changed, and
    that no row here names them does not make them rubbish.
    """
    made_at = MigrationRecorder.Migration.objects.earliest("applied").applied
    return sha256(made_at.isoformat().encode()).hexdigest()[:8]


def file_fields(model: type[models.Model]) -> Iterator[str]:
    return (field.name for field in model._meta.fields if isinstance(field, models.FileField))


def files_unnamed(names: Iterable[str]) -> Iterator[str]:
    """Those of these files that no row names."""
    remaining = iter(names)
    while batch := set(islice(remaining, 500)):
        # One statement sees one state, so a name that is passing from row to row is not missed.
        first, *others = (
            model._base_manager.filter(**{f"{field}__in": batch}).order_by().values_list(field)
            for model in apps.get_models()
            for field in file_fields(model)
        )
        yield from batch - {name for (name,) in first.union(*others)}
