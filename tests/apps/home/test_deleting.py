import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.db.models import SET_NULL
from django.urls import reverse

from apps.datasets.models import TeamDataset
from apps.experiments.models import Experiment, Run
from apps.experiments.plans import RunPlan
from apps.experiments.services import comment_add, experiment_create
from apps.jobs.attempts import Attempt
from apps.jobs.models import Job, Queue, Worker
from apps.sharing.services import link_create
from apps.zoo.models import ZooModel
from apps.zoo.services import evaluation_start
from tests.apps.robustness.reports import finished_report, queued_report
from tests.world import run_jobs


def queue(world, user=None):
    plans = [RunPlan("logistic")]
    return experiment_create(
        team=world.team, user=user or world.owner, version=world.version, plans=plans, name="Trial"
    )


class Confirmation:
    def __init__(self, world, kind, thing, actor="owner", query=""):
        self.client = world.client(actor)
        self.url = reverse("home:delete", args=[kind, thing.pk]) + query
        self.page = self.client.get(self.url)
        self.deletion = self.page.context["deletion"]
        self.listed = {group.noun: len(group) for group in self.deletion.taken}

    def accept(self):
        return self.client.post(self.url, {"fingerprint": self.deletion.fingerprint})


def holdings():
    """Every stored file, and the number of rows in every table but that of sign-ins."""
    models = (model for model in apps.get_models() if model._meta.app_label != "sessions")
    files = default_storage.listdir("")[1] if default_storage.exists("") else []
    return set(files), {model.__name__: model.objects.count() for model in models}


@pytest.fixture
def experiment(world):
    experiment = queue(world)
    run_jobs()
    comment_add(experiment=experiment, user=world.member, text="Good")
    link_create(thing=experiment, user=world.member, days=1)
    return experiment


def test_deleting_a_dataset_with_its_models_leaves_no_row_or_file(world, committed, request):
    before = holdings()
    model = request.getfixturevalue("experiment").runs.get().model
    evaluation_start(model=model, version=world.version, user=world.owner)
    link_create(thing=finished_report(world, models=[model, world.model]), user=world.owner, days=1)
    confirmation = Confirmation(world, "dataset", world.version.dataset, query="?with_models=on")
    nouns = ("version", "experiment", "run", "comment", "evaluation", "report")
    assert confirmation.listed == dict.fromkeys(nouns, 1) | {"model": 2, "sharing link": 2}
    with committed():
        assert confirmation.accept().url == "/t/lab/datasets/"
    assert holdings() == before
    assert TeamDataset.objects.create(team=world.team, name="Glyphs")


@pytest.mark.parametrize("kind", ["dataset", "experiment"])
def test_models_stay_and_work_unless_asked_for(world, experiment, committed, kind):
    model = experiment.runs.get().model
    thing = experiment if kind == "experiment" else world.version.dataset
    confirmation = Confirmation(world, kind, thing)
    assert "model" not in confirmation.listed
    assert model.name in confirmation.page.text
    with committed():
        confirmation.accept()
    assert not Run.objects.exists()
    for route in ("zoo:model_detail", "zoo:model_download"):
        assert world.client().get(reverse(route, args=[model.pk])).status_code == 200


def test_a_run_and_a_report_outlive_their_model(world, experiment, committed):
    run = experiment.runs.get()
    report = finished_report(world, models=[run.model])
    confirmation = Confirmation(world, "model", run.model)
    assert confirmation.deletion.reports_kept.named == [report]
    with committed():
        confirmation.accept()
    assert not default_storage.exists(run.model.file.name)
    for kept in (run, experiment, report, world.team):
        assert world.client().get(kept.get_absolute_url()).status_code == 200


def test_a_file_that_another_dataset_shares_stays(world, committed):
    twin = type(world.version).objects.get()
    twin.pk, twin.dataset = None, TeamDataset.objects.create(team=world.team, name="Twin")
    twin.save()
    with committed():
        Confirmation(world, "dataset", world.version.dataset).accept()
    assert world.client().get(twin.get_absolute_url()).status_code == 200


def test_nothing_goes_if_more_has_come_to_depend_on_it(world):
    confirmation = Confirmation(world, "dataset", world.version.dataset)
    assert confirmation.deletion.fingerprint in confirmation.page.text
    queue(world, world.member)
    response = confirmation.accept()
    assert (response.status_code, Experiment.objects.count()) == (409, 1)
    assert "Trial" in response.text


def test_a_job_that_needs_the_model_is_listed_however_late_it_came(world):
    confirmation = Confirmation(world, "model", world.model)
    assert confirmation.deletion.fingerprint in confirmation.page.text
    report = queued_report(world)
    response = confirmation.accept()
    assert response.status_code == 409
    assert response.context["deletion"].stranded.named == [report.job]


def test_a_running_job_is_stopped(world):
    experiment = queue(world)
    attempt = Attempt.claim(Worker.objects.create(host="test", pid=0, queue=Queue.TRAIN))
    confirmation = Confirmation(world, "experiment", experiment)
    assert confirmation.deletion.cancelled.named == [attempt.job]
    confirmation.accept()
    assert not attempt.is_current
    assert not Job.objects.filter(kind="run").exists()


def test_a_member_deletes_their_dataset_but_not_a_teammates_work_with_it(world):
    theirs = queue(world, world.owner)
    TeamDataset.objects.update(created_by=world.member)
    dataset = TeamDataset.objects.get()
    confirmation = Confirmation(world, "dataset", dataset, "member")
    assert "Delete for good" not in confirmation.page.text
    assert confirmation.accept().status_code == 403
    Confirmation(world, "experiment", theirs).accept()
    assert Confirmation(world, "dataset", dataset, "member").accept().status_code == 302


def test_every_way_to_need_a_model_is_one_that_the_confirmation_knows():
    """A new one fails here until `Deletion.stranded` has been taught it."""
    relations = ZooModel._meta.related_objects
    needs = {str(each.field) for each in relations if each.on_delete is SET_NULL}
    assert needs == {
        "experiments.Run.model",
        "experiments.Run.start_from",
        "robustness.Entry.model",
        "classify.Batch.model",
    }
