from typing import Any

from django.urls import path

from apps.jobs.consumers import TeamConsumer

consumer: Any = TeamConsumer.as_asgi()
websocket_urlpatterns = [path("t/<slug:team>/events/", consumer, name="team_events")]
