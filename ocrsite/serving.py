"""`ocrsite serve`: from an empty folder to a running site, and back down on Ctrl-C."""

import errno
import os
import signal
import socket
from contextlib import AbstractContextManager, ExitStack, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

import psutil
import uvicorn
from django.conf import settings
from django.db import connection
from django.urls import reverse
from filelock import FileLock, Timeout

from ocrsite.ml.errors import InputError
from ocrsite.startup import migrate, setup_django
from ocrsite.supervisor import supervised_workers


def serve(host: str, port: int, public_url: str, *, with_workers: bool) -> NoReturn:
    # uvicorn raises the signal that stopped it again, which must still stop the workers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    listener = _listen(host, port)
    names = _names(listener, host)
    address = _checked(public_url) or f"http://{names[0]}:{listener.getsockname()[1]}"
    allowed = [*names, os.environ.get("OCRSITE_ALLOWED_HOSTS", "")]
    os.environ.update(
        OCRSITE_PUBLIC_URL=public_url and address, OCRSITE_ALLOWED_HOSTS=",".join(allowed)
    )
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        setup_django()
        if with_workers:
            stack.enter_context(_only_one_on(settings.HOME / "serve.lock"))
        migrate()
        if with_workers:
            stack.enter_context(supervised_workers())
        _announce(address)
        connection.close()
        config = uvicorn.Config(
            "ocrsite.asgi:application",
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=3,
            ws_max_size=2**17,
            ws_per_message_deflate=False,
        )
        uvicorn.Server(config).run([listener])
    # Python would wait for any thread that is still loading PyTorch or reading a photo.
    os._exit(0)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from error
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}") from error


def _names(listener: socket.socket, host: str) -> list[str]:
    """What a browser may call this server, the likeliest first."""
    if not ip_address(listener.getsockname()[0]).is_unspecified:
        return [f"[{host}]" if ":" in host else host]
    interfaces = [each for card in psutil.net_if_addrs().values() for each in card]
    addresses = [each.address for each in interfaces if each.family == socket.AF_INET]
    name = socket.gethostname()
    return [
        *sorted(addresses, key=lambda text: ip_address(text).is_loopback),
        name,
        f"{name}.local",
    ]


def _checked(public_url: str) -> str:
    parts = urlsplit(public_url)
    if public_url and not (
        parts.scheme in ("http", "https") and parts.hostname and not parts.path.strip("/")
    ):
        raise InputError("--public-url must look like https://ocr.example.org, with no path.")
    return public_url and f"{parts.scheme}://{parts.netloc.lower()}"


def _only_one_on(path: Path) -> AbstractContextManager[object]:
    try:
        lock = FileLock(path)
        return lock.acquire(blocking=False)
    except Timeout as error:
        raise InputError(
            f"Another ocrsite is serving {path.parent}. Choose another --home."
        ) from error


def _announce(address: str) -> None:
    from apps.teams.services import first_account_token

    lines = [f"ocrsite is at {address}/", f"Its data is in {settings.HOME}. Ctrl-C stops it."]
    if token := first_account_token():
        link = address + reverse("teams:first_account", args=[token])
        lines.append(f"Make the first account at {link}")
    print(*lines, sep="\n", flush=True)
