from apps.robustness.services import report_create
from tests.world import run_jobs


def queued_report(world, **choices):
    """A small one, of the world's model under rotation alone unless `choices` say otherwise."""
    small = {"version": world.version, "models": [world.model], "ranges": {"rotation": (-90, 90)}}
    return report_create(team=world.team, user=world.owner, preset="protocol", **small | choices)


def finished_report(world, **choices):
    report = queued_report(world, **choices)
    run_jobs()
    report.refresh_from_db()
    assert report.file, report.job.error
    return report
