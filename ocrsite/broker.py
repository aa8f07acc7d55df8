"""kombu's SQLAlchemy transport, fitted to serve as the embedded broker on a SQLite file."""

from queue import Empty
from typing import Any

from celery.worker import state
from django.conf import settings
from filelock import FileLock
from kombu.transport import sqlalchemy
from sqlalchemy import event

ANY_MESSAGE = """
SELECT 1 FROM kombu_message JOIN kombu_queue ON queue_id = kombu_queue.id WHERE name = ? LIMIT 1
"""


class Channel(sqlalchemy.Channel):
    def _engine_from_config(self) -> Any:
        engine = super()._engine_from_config()
        event.listen(engine, "connect", _skip_waiting_for_the_disk)
        return engine

    def _new_queue(self, queue: str, **options: Any) -> None:
        # kombu looks for its tables and queues and then makes them, which processes race to do.
        with FileLock(settings.HOME / "broker.lock"):
            super()._new_queue(queue, **options)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Celery would poll for two more seconds after SIGTERM.
        state.maybe_shutdown()
        # Nearly every poll finds nothing, and kombu's takes the write lock and ten times as long.
        with self.session.bind.connect() as connection:
            if not connection.exec_driver_sql(ANY_MESSAGE, (queue,)).first():
                raise Empty
        payload = super()._get(queue)
        # kombu only hides the messages that it has delivered.
        self._query_all(queue).filter_by(visible=False).delete()
        self.session.commit()
        return payload


class Transport(sqlalchemy.Transport):
    Channel = Channel
    # As a transport option, this would be passed on to SQLAlchemy, which refuses it.
    polling_interval = 0.1


def _skip_waiting_for_the_disk(connection: Any, record: object) -> None:
    """A power cut may then lose the last messages, which the sweeper sends again."""
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
