"""kombu's SQLAlchemy transport, fitted to serve as the embedded broker on a SQLite file."""

from queue import Empty
from typing import Any

from celery.worker import state
from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):
    def _get(self, queue: str) -> Any:
        # Celery polls once more after SIGTERM, which would start a job only to stop it.
        if state.should_stop is not None:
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
