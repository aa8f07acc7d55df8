"""A limit on the size of a request, which Django would otherwise write to disk whole."""

from typing import Any

from channels.middleware import BaseMiddleware
from django.conf import settings
from django.template.defaultfilters import filesizeformat


class LimitUploads(BaseMiddleware):
    """Answer 413 as soon as a request declares, or has sent, more than `MOST_UPLOAD_BYTES`."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        declared = int(dict(scope["headers"]).get(b"content-length", 0))
        received = 0

        async def receive_within_limit() -> Any:
            nonlocal received
            if declared <= settings.MOST_UPLOAD_BYTES:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= settings.MOST_UPLOAD_BYTES:
                    return message
            await _refuse(send)
            return {"type": "http.disconnect"}

        await self.inner(scope, receive_within_limit, send)


async def _refuse(send: Any) -> None:
    reason = f"This upload is over the limit of {filesizeformat(settings.MOST_UPLOAD_BYTES)}."
    headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": reason.encode()})
