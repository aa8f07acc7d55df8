import pytest

from apps.experiments.models import Experiment, Run
from apps.home.demonstration import services
from apps.jobs.models import Job
from apps.jobs.selectors import jobs_waiting
from apps.jobs.services import job_cancel, job_retry
from apps.robustness.models import Report
from apps.teams.models import User
from apps.teams.services import first_account_create
from ocrsite.ml.sample import SAMPLE_NAME
from tests.apps.robustness.reports import queued_report
from tests.world import run_jobs


@pytest.fixture
def demonstrated(world, glyphs, monkeypatch):
    """The demonstration, queued on small data with two quick recipes."""
    monkeypatch.setattr(services, "RECIPES", ("logistic", "knn"))
    world.add_version(glyphs, SAMPLE_NAME)
    services.demonstration_start(team=world.team, user=world.owner)
    return world


def test_the_first_account_queues_four_runs_on_the_sample(db):
    first_account_create(user=User(username="first"), team_name="Lab")
    runs = [job.run for job in jobs_waiting("train", has_gpu=False)]
    assert [run.recipe for run in runs] == ["logistic", "mlp", "cnn", "neocognitron"]
    assert runs[0].experiment.version.dataset.name == SAMPLE_NAME


def test_the_users_own_work_goes_first_and_a_report_comes_last(demonstrated):
    own = queued_report(demonstrated)
    run_jobs()
    first, *_, last = Job.objects.filter(queue="train").order_by("started_at")
    assert first == own.job
    assert last.status == "done"
    assert [entry.name for entry in last.report.entries.all()] == ["logistic", "knn"]


def test_a_cancelled_run_is_left_out_and_retrying_it_makes_no_second_report(demonstrated):
    job = Run.objects.get(recipe="logistic").job
    job_cancel(job=job, user=demonstrated.owner)
    run_jobs()
    job_retry(job=job, user=demonstrated.owner)
    run_jobs()
    assert [entry.name for entry in Report.objects.get().entries.all()] == ["knn"]


def test_the_runs_stand_if_their_owner_has_left(demonstrated):
    demonstrated.owner.memberships.all().delete()
    run_jobs()
    assert Experiment.objects.get().runs.filter(job__status="done").count() == 2
    assert not Report.objects.exists()
