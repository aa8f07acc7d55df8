"""Limits on how often a visitor may do a thing. The database counts, so all processes agree."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.utils import timezone

from apps.common.errors import ThrottledError
from apps.teams.models import Tally
from apps.teams.secrets import secret_hash


@dataclass(frozen=True)
class Limit:
    """At most `most` of `what` in the `minutes` from the first, for each `who`."""

    what: str
    most: int
    minutes: int

    def spend(self, *who: object) -> None:
        """Count one more, before doing it; or raise `ThrottledError`, which prolongs nothing."""
        now = timezone.now()
        Tally.objects.filter(expires_at__lte=now).delete()
        with transaction.atomic():
            tally, _ = Tally.objects.select_for_update().get_or_create(
                {"expires_at": now + timedelta(minutes=self.minutes)}, key=self._key(who)
            )
            if tally.count >= self.most:
                wait = min(ceil((tally.expires_at - now) / timedelta(minutes=1)), self.minutes)
                raise ThrottledError(
                    f"Too many {self.what}. Try again in {wait} minute{pluralize(wait)}."
                )
            tally.count += 1
            tally.save()

    def refund(self, *who: object) -> None:
        Tally.objects.filter(key=self._key(who), count__gt=0).update(count=F("count") - 1)

    def _key(self, who: tuple[object, ...]) -> str:
        return secret_hash(repr((self, *map(str, who))))


def client_address(request: HttpRequest) -> str:
    """Behind a proxy that it trusts, uvicorn has put the forwarded address here."""
    return request.META.get("REMOTE_ADDR", "")
