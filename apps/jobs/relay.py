"""Without Redis, workers cannot reach the web process's channel layer, so it reads their rows.

SQLite has one writer at a time, so events appear in the order of their ids.
"""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from channels.layers import get_channel_layer
from django.db import DatabaseError, connection
from django.db.models import Max

from apps.jobs.events import event_message, team_group
from apps.jobs.models import Event

logger = logging.getLogger(__name__)

INTERVAL_S = 0.03


async def relay_events() -> None:
    layer = get_channel_layer()
    loop = asyncio.get_running_loop()
    # One thread of its own keeps one connection open, and never queues behind a request.
    with ThreadPoolExecutor(1) as reader:
        last = await loop.run_in_executor(reader, _last_id)
        while True:
            await asyncio.sleep(INTERVAL_S)
            for pk, team_id, body in await loop.run_in_executor(reader, _after, last):
                last = pk
                await layer.group_send(team_group(team_id), event_message(body))


def _last_id() -> int:
    return Event.objects.aggregate(last=Max("pk", default=0))["last"]


def _after(last: int) -> list[tuple[int, int, dict[str, Any]]]:
    try:
        # Nearly every look finds nothing, and this costs a twentieth of a query built by the ORM.
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT 1 FROM {Event._meta.db_table} WHERE id > %s LIMIT 1", [last])
            if not cursor.fetchone():
                return []
        events = Event.objects.filter(pk__gt=last).order_by("pk")
        return list(events.values_list("pk", "job__team", "body"))
    except DatabaseError as error:
        logger.warning("Could not read events: %s", error)
        connection.close()
        return []
