import re

from django.db.models import Q


def has_every_word(search: str, fields: tuple[str, ...]) -> Q:
    """Each word is in some field, in any case. SQLite's `icontains` folds only ASCII."""
    words = (
        Q(*((f"{field}__iregex", re.escape(word)) for field in fields), _connector=Q.OR)
        for word in search.split()
    )
    return Q(*words)
