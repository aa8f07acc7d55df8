"""The kinds of job. An app adds one with `@handler(kind)` in its `work` module."""

import logging
from collections.abc import Callable
from uuid import UUID

from django import db

from apps.common.files import DISK_FULL, is_disk_full, releasing_unclaimed
from apps.jobs.attempts import Attempt, SupersededError
from apps.jobs.models import Job
from ocrsite.ml.errors import UserError

logger = logging.getLogger(__name__)

Handler = Callable[[Attempt], None]
HANDLERS: dict[str, Handler] = {}


def handler(kind: str) -> Callable[[Handler], Handler]:
    """A handler ends by writing its outcome in `attempt.finishing()`, or raises `UserError`."""

    def add(function: Handler) -> Handler:
        HANDLERS[kind] = function
        return function

    return add


def job_run(pk: UUID, attempt: int) -> None:
    """Run a claimed job. One whose end cannot be written is left for its worker to queue again."""
    try:
        if job := Job.objects.filter(pk=pk, attempt=attempt, status=Job.Status.RUNNING).first():
            attempt_run(Attempt(job))
    except db.Error as error:
        logger.warning("job=%s The database failed: %s", pk, error)


def attempt_run(attempt: Attempt) -> None:
    """Run the job's handler. Whatever goes wrong fails this job alone, with a reason."""
    pk = attempt.job.pk
    logger.info("job=%s %s started, attempt %d", pk, attempt.job.kind, attempt.job.attempt)
    try:
        with releasing_unclaimed():
            HANDLERS[attempt.job.kind](attempt)
    except SupersededError:
        logger.info("job=%s stopped: it was cancelled or queued again", pk)
        return
    except UserError as error:
        attempt.fail(str(error))
    except MemoryError:
        attempt.fail("The worker ran out of memory. Try smaller settings or less data.")
    except OSError as error:
        logger.exception("job=%s", pk)
        reason = f"A file could not be read or written: {error.strerror or error}."
        attempt.fail(DISK_FULL if is_disk_full(error) else reason)
    except db.OperationalError as error:
        attempt.crashed(f"The database failed: {error}.")
    except Exception as error:
        if attempt.is_current:
            logger.exception("job=%s", pk)
        attempt.fail(f"Something unexpected went wrong ({type(error).__name__}). The log has more.")
    logger.info("job=%s %s", pk, f"{attempt.job.status} {attempt.job.error}".strip())
