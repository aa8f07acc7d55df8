from functools import partial

from django.db import transaction

from apps.common.errors import ConflictError
from apps.common.files import releasing_unclaimed
from apps.home.deleting.deletion import KINDS, NOUNS, Deletable, Deletion
from apps.jobs.events import event_message, job_state, team_send
from apps.jobs.models import Job
from apps.jobs.services import job_cancel
from apps.teams.access import require_may_delete, require_role
from apps.teams.models import Role, User


@transaction.atomic
def thing_delete(*, thing: Deletable, user: User, with_models: bool, fingerprint: str) -> None:
    """Delete just what the confirmation with this `fingerprint` listed, or else nothing."""
    require_may_delete(thing=thing, user=user)
    deletion = Deletion(thing, with_models=with_models)
    # Nothing can be added to a locked row. Jobs come first, as they do for a worker that finishes.
    for model in dict.fromkeys((Job, *KINDS.values(), *NOUNS)):
        list(deletion.rows(model).select_for_update(of=["self"]).values_list("pk"))
    if not deletion.is_all_made_by(user):
        require_role(user=user, team=thing.team, at_least=Role.OWNER)
    if deletion.fingerprint != fingerprint:
        raise ConflictError("What depends on this has changed, so nothing was deleted. Look again.")

    for job in deletion.rows(Job).filter(status=Job.Status.RUNNING):
        job_cancel(job=job, user=user)
        # The job's events go with it, perhaps before any open page has been sent the last one.
        last_event = event_message({**job_state(job), "news": True})
        transaction.on_commit(partial(team_send, job.team_id, last_event))
    jobs = list(deletion.rows(Job).values_list("pk", flat=True))
    with releasing_unclaimed():
        for rows in deletion.roots:
            rows.delete()
        Job.objects.filter(pk__in=jobs).delete()
