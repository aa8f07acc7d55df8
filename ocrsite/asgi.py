"""The web process: static files, pages, the WebSocket, and the chores that run beside them."""

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import SessionMiddlewareStack
from django.conf import settings
from django.core.asgi import get_asgi_application
from servestatic import ServeStaticASGI

from ocrsite.startup import collect_static, keep_temporary_files_at_home, setup_django

setup_django()
keep_temporary_files_at_home()
collect_static()

from apps.common.uploads import LimitUploads  # noqa: E402
from apps.jobs.routing import websocket_urlpatterns  # noqa: E402
from ocrsite.lifespan import lifespan  # noqa: E402

application = ProtocolTypeRouter(
    {
        "http": ServeStaticASGI(
            LimitUploads(get_asgi_application()),
            root=settings.STATIC_ROOT,
            prefix=settings.STATIC_URL,
            immutable_file_test=".",
        ),
        "websocket": SessionMiddlewareStack(URLRouter(websocket_urlpatterns)),
        "lifespan": lifespan,
    }
)
