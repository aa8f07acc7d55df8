"""The Celery application. A message only says that a queue has work: the job's row is the truth."""

from celery import Celery
from django.conf import settings
from kombu.transport import TRANSPORT_ALIASES

TRANSPORT_ALIASES["sqla"] = "ocrsite.broker:Transport"

app = Celery("ocrsite", broker=settings.CELERY_BROKER_URL, fixups=[])
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    # The sweeper wakes workers again, so a request never waits for a broker that is down.
    task_publish_retry=False,
    broker_transport_options={"max_retries": 0},
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)
