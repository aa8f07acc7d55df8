"""Which rows go when others are deleted, read from the same foreign keys that then take them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import CASCADE, ForeignObjectRel, Model, QuerySet

from apps.jobs.models import Job

Rows = QuerySet[Any]


def cascade(*roots: Rows) -> dict[type[Model], Rows]:
    """The roots, all that cascades from them, and the jobs of both, as queries not yet run."""
    found = defaultdict(list)
    for rows in (rows for root in roots for rows in _below(root)):
        found[rows.model].append(rows)
        for field in rows.model._meta.fields:
            if field.one_to_one and field.related_model is Job:
                found[Job].append(Job.objects.filter(pk__in=rows.values(field.name)))
    return {model: reduce(or_, queries) for model, queries in found.items()}


def _below(rows: Rows) -> Iterator[Rows]:
    yield rows
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.on_delete is CASCADE:
            manager = relation.field.model._base_manager
            yield from _below(manager.filter(**{f"{relation.field.name}__in": rows}))
