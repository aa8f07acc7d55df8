"""Limits on the size of a request, which Django writes to disk whole before any view sees it."""

import io
import json
import shutil
from typing import Any

from channels.db import database_sync_to_async
from channels.middleware import BaseMiddleware
from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat
from django.utils.module_loading import import_string

from apps.common.files import DISK_FULL, SPARE_BYTES

MOST_VISITOR_BYTES = 32 * 2**20
"""Room for any phone's photo, which is the most that a visitor with no account has to send."""


class LimitUploads(BaseMiddleware):
    """Refuse a request as soon as it declares, or has sent, more than is allowed or will fit."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        upload = _Upload(scope)

        async def receive_within_limits() -> Any:
            if not (refusal := await upload.refusal()):
                message = await receive()
                upload.received += len(message.get("body", b""))
                if not (refusal := await upload.refusal()):
                    return message
            await _refuse(send, *refusal, as_json=upload.is_for_api)
            return {"type": "http.disconnect"}

        await self.inner(scope, receive_within_limits, send)


def has_session(request: HttpRequest) -> bool:
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    return auth.get_user(request).is_authenticated


class _Upload:
    def __init__(self, scope: Any) -> None:
        self._scope = scope
        self._declared = int(dict(scope["headers"]).get(b"content-length", 0))
        self._is_known = False
        self.is_for_api = scope["path"].startswith(settings.API_PATH)
        self.received = 0

    async def refusal(self) -> tuple[int, str] | None:
        size = max(self._declared, self.received)
        if size > settings.MOST_UPLOAD_BYTES:
            limit = filesizeformat(settings.MOST_UPLOAD_BYTES)
            return 413, f"This upload is over the limit of {limit}."
        if size <= MOST_VISITOR_BYTES:
            return None
        self._is_known = self._is_known or await self._has_an_account()
        if not self._is_known:
            remedy = "Send a valid token" if self.is_for_api else "Sign in"
            return 413, f"{remedy} to upload more than {filesizeformat(MOST_VISITOR_BYTES)}."
        # Django keeps the whole body while it copies the files out of it.
        needed = 2 * size - self.received + SPARE_BYTES
        has_room = needed < shutil.disk_usage(settings.FILE_UPLOAD_TEMP_DIR).free
        return None if has_room else (507, DISK_FULL)

    @database_sync_to_async
    def _has_an_account(self) -> bool:
        request = ASGIRequest(self._scope, io.BytesIO())
        return any(import_string(check)(request) for check in settings.UPLOADER_CHECKS)


async def _refuse(send: Any, status: int, reason: str, *, as_json: bool) -> None:
    kind = b"application/json" if as_json else b"text/plain; charset=utf-8"
    body = json.dumps({"detail": reason}) if as_json else reason
    headers = [(b"content-type", kind), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body.encode()})
