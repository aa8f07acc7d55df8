"""What a web process does for as long as it lives, apart from answering requests."""

import asyncio
import threading
from importlib import import_module

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable, Scope
from django.conf import settings

from apps.jobs.relay import relay_events
from apps.jobs.sweeper import sweep_for_ever
from ocrsite.startup import loading

WARM_UP_DELAY_S = 2


async def lifespan(scope: Scope, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
    await receive()
    # Loaded before the first request, since threads that import one package at once can deadlock.
    _load(settings.ROOT_URLCONF)
    # PyTorch comes before the first photo needs it, but not while the workers are starting.
    warm_up = threading.Thread(target=_load, args=["ocrsite.ml.modelfile"], daemon=True)
    asyncio.get_running_loop().call_later(WARM_UP_DELAY_S, warm_up.start)
    chores = [sweep_for_ever(), *([] if settings.REDIS_URL else [relay_events()])]
    tasks = [asyncio.create_task(chore) for chore in chores]
    await send({"type": "lifespan.startup.complete"})

    await receive()
    for task in tasks:
        task.cancel()
    await send({"type": "lifespan.shutdown.complete"})


def _load(module: str) -> None:
    with loading():
        import_module(module)
