"""Every write to a job: one conditional `UPDATE`, and an event that tells the team's open pages."""

import json
import logging
import time
from collections.abc import Mapping
from functools import partial
from typing import Any
from uuid import UUID

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet

from apps.common.files import files_release
from apps.jobs.models import Event, Job

logger = logging.getLogger(__name__)


@transaction.atomic
def job_change(
    job_if: QuerySet[Job], pk: UUID | str, data: Mapping[str, Any] | None = None, **changes: object
) -> Job | None:
    """Change job `pk` if it is still among `job_if`; return it as it then is, or else `None`.

    Checking and writing in one statement lets only one of two simultaneous writers win.
    """
    if not job_if.filter(pk=pk).update(last_event=F("last_event") + 1, **changes):
        return None
    job = Job.objects.get(pk=pk)
    if job.checkpoint and job.status == Job.Status.DONE:
        Job.objects.filter(pk=pk).update(checkpoint="")
        files_release([job.checkpoint.name])
    event_add(job, data, is_news="status" in changes)
    return job


def event_add(job: Job, data: Mapping[str, Any] | None = None, *, is_news: bool) -> None:
    """Record the job's state. News goes to every page of the team, the rest to the job's own."""
    body = {**job_state(job), "news": is_news, "at": time.time(), "data": data}
    Event.objects.create(job=job, number=job.last_event, body=body)
    # The embedded layer lives in the web process, which reads the row instead: see `relay`.
    if settings.REDIS_URL:
        transaction.on_commit(partial(team_send, job.team_id, event_message(body)))


def events_after(team_id: int, last: Mapping[str, int]) -> list[dict[str, Any]]:
    """For each of these jobs that is the team's, its events after the number given, in order."""
    jobs = Job.objects.filter(team=team_id, pk__in=last)
    behind = {str(job.pk): job for job in jobs if job.last_event > last[str(job.pk)]}
    missed: dict[str, list[dict[str, Any]]] = {pk: [] for pk in behind}
    oldest = min((last[pk] for pk in behind), default=0)
    events = Event.objects.filter(job__in=behind.values(), number__gt=oldest).order_by("number")
    for body in events.values_list("body", flat=True):
        if body["number"] > last[body["job"]]:
            missed[body["job"]].append(body)
    for pk, bodies in missed.items():
        if not bodies:
            bodies.append({**job_state(behind[pk]), "news": True})
        # Old events are forgotten, and a page that slept through them must not wait for them.
        bodies[0]["skips"] = True
    return [body for bodies in missed.values() for body in bodies]


def job_state(job: Job) -> dict[str, Any]:
    fields = {name: getattr(job, name) for name in ("kind", "status", "fraction", "stage")}
    return {"job": str(job.pk), "number": job.last_event, **fields}


def event_message(body: Mapping[str, Any]) -> dict[str, Any]:
    """An event for the channel layer, serialised once however many sockets it goes to."""
    heading = {key: body[key] for key in ("job", "number", "news")}
    return {"type": "job.event", **heading, "text": json.dumps(body)}


def team_group(team_id: int) -> str:
    return f"team.{team_id}"


def team_send(team_id: int, message: dict[str, Any]) -> None:
    """Sockets catch up from the rows by themselves, so a layer that is down fails nothing."""
    try:
        async_to_sync(get_channel_layer().group_send)(team_group(team_id), message)
    except Exception as error:
        logger.warning("Could not reach the channel layer: %s", error)
