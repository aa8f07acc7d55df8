"""What a web process does for as long as it lives, apart from answering requests."""

import asyncio
from importlib import import_module

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable, Scope
from django.conf import settings

from apps.jobs.relay import relay_events
from apps.jobs.sweeper import sweep_for_ever


async def lifespan(scope: Scope, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
    await receive()
    # Loaded before the first request, since threads that import one package at once can deadlock.
    import_module(settings.ROOT_URLCONF)
    chores = [sweep_for_ever(), asyncio.to_thread(import_module, "ocrsite.ml.modelfile")]
    if not settings.REDIS_URL:
        chores.append(relay_events())
    tasks = [asyncio.create_task(chore) for chore in chores]
    await send({"type": "lifespan.startup.complete"})

    await receive()
    for task in tasks:
        task.cancel()
    await send({"type": "lifespan.shutdown.complete"})
