"""The one WebSocket. A page hears its team's news, and every event of the jobs that it follows.

The page sends `{"follow": {job id: number of the last event it has}}` when it connects, when its
jobs change, and every few seconds besides. It is sent each job's later events, in order.
"""

import asyncio
import json
from contextlib import suppress
from typing import Any
from uuid import UUID

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError
from django.http import HttpRequest
from django.http.request import split_domain_port, validate_host
from pydantic import BaseModel, Field, ValidationError

from apps.jobs.events import events_after, team_group
from apps.teams.models import Membership

NO_ACCESS = 4403
BAD_MESSAGE = 4400
MOST_FOLLOWED = 1000


class Follow(BaseModel):
    follow: dict[UUID, int] = Field(max_length=MOST_FOLLOWED)


class TeamConsumer(AsyncWebsocketConsumer):
    scope: Any
    team_id: int | None = None

    def __init__(self) -> None:
        super().__init__()
        self.last: dict[str, int] = {}
        self._turn = asyncio.Lock()
        self._check: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        if not self._is_same_origin():
            await self.close()
            return
        self.team_id = await database_sync_to_async(self._members_team)()
        if self.team_id is None:
            # A browser is told the code only of a socket that has opened.
            await self.accept()
            await self.close(NO_ACCESS)
            return
        self.groups = [team_group(self.team_id)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()

    async def dispatch(self, message: Any) -> None:
        # Channels visits a thread before each message to check the database connection, which
        # hundreds of sockets cannot afford, and `database_sync_to_async` does where it is needed.
        async with self._turn:
            await getattr(self, get_handler_name(message))(message)

    async def disconnect(self, code: int) -> None:
        if self._check:
            self._check.cancel()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            wanted = Follow.model_validate_json(text_data or "").follow
        except ValidationError:
            await self.close(BAD_MESSAGE)
            return
        before, self.last = self.last, {str(job): last for job, last in wanted.items()}
        if self.last != before:
            await self._catch_up()
        elif self._check is None or self._check.done():
            self._check = asyncio.create_task(self._check_aside())

    async def job_event(self, event: dict[str, Any]) -> None:
        job, number = event["job"], event["number"]
        if self.team_id is None:
            return
        if job not in self.last:
            if event["news"]:
                await self.send(event["text"])
        elif number == self.last[job] + 1:
            self.last[job] = number
            await self.send(event["text"])
        elif number > self.last[job]:
            await self._catch_up()

    async def access_changed(self, message: object = None) -> None:
        await self._catch_up()

    async def _check_aside(self) -> None:
        """A routine resync hardly ever finds anything, so events do not wait for its queries."""
        with suppress(DatabaseError):
            if await self._missed(dict(self.last)) != []:
                async with self._turn:
                    await self._catch_up()

    async def _catch_up(self) -> None:
        if self.team_id is None:
            return
        if (missed := await self._missed(self.last)) is None:
            self.team_id = None
            await self.close(NO_ACCESS)
            return
        for body in missed:
            self.last[body["job"]] = body["number"]
            await self.send(json.dumps(body))

    @database_sync_to_async
    def _missed(self, last: dict[str, int]) -> list[dict[str, Any]] | None:
        """`None` if access has ended. One visit does both, since each opens a connection."""
        team_id = self._members_team()
        return None if team_id is None else events_after(team_id, last)

    def _members_team(self) -> int | None:
        """The team in the address, if the session is still that of one of its members."""
        request = HttpRequest()
        request.session = SessionStore(self.scope["session"].session_key)
        slug = self.scope["url_route"]["kwargs"]["team"]
        memberships = Membership.objects.filter(user=auth.get_user(request).pk, team__slug=slug)
        return memberships.values_list("team", flat=True).first()

    def _is_same_origin(self) -> bool:
        """Browsers send cookies with a WebSocket from any site, even another port of this host."""
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        origin, host = headers.get("origin", ""), headers.get("host", "")
        is_our_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        is_its_origin = origin in (f"http://{host}", f"https://{host}")
        return (is_our_host and is_its_origin) or origin in settings.CSRF_TRUSTED_ORIGINS
