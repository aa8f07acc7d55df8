from functools import partial
from typing import Any

from django.apps import AppConfig
from django.db import transaction
from django.db.models.signals import post_delete


class JobsConfig(AppConfig):
    name = "apps.jobs"

    def ready(self) -> None:
        post_delete.connect(close_sockets_of_former_member, "teams.Membership")


def close_sockets_of_former_member(instance: Any, **signal: object) -> None:
    from apps.jobs.events import team_send

    transaction.on_commit(partial(team_send, instance.team_id, {"type": "access.changed"}))
