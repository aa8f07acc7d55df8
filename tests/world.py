"""A team with one person in each role, an outsider, and the team's things, made when first used."""

from functools import cache, cached_property

from django.test import Client
from django.utils.module_loading import autodiscover_modules

from apps.datasets.models import TeamDataset
from apps.datasets.versions import version_add, version_store
from apps.experiments.plans import RunPlan
from apps.experiments.services import experiment_create
from apps.jobs.attempts import Attempt
from apps.jobs.handlers import attempt_run
from apps.jobs.models import Job, Queue, Worker
from apps.teams.models import Role, Team, User
from apps.zoo.store import model_store
from tests.glyphs import glyph_dataset
from tests.site import PASSWORD


@cache
def glyph_model():
    from ocrsite.ml.families import find_recipe
    from ocrsite.ml.training import train

    return train(glyph_dataset(), find_recipe("logistic"))


def run_jobs():
    """Run every queued job here and now, as a worker's child process would."""
    autodiscover_modules("work")
    workers = [Worker.objects.create(host="test", pid=0, queue=queue) for queue in Queue]
    while attempt := next(filter(None, map(Attempt.claim, workers)), None):
        attempt_run(attempt)
    Worker.objects.filter(host="test").delete()


class World:
    def __init__(self):
        self.team = Team.objects.create(name="Lab", slug="lab")
        self.other_team = Team.objects.create(name="Elsewhere", slug="elsewhere")
        self.owner = self.join("owner", self.team, Role.OWNER)
        self.member = self.join("member", self.team, Role.MEMBER)
        self.viewer = self.join("viewer", self.team, Role.VIEWER)
        self.outsider = self.join("outsider", self.other_team, Role.OWNER)

    def join(self, name, team, role):
        user = User.objects.create_user(name, password=PASSWORD)
        team.memberships.create(user=user, role=role)
        return user

    def client(self, actor="owner"):
        client = Client()
        if actor != "anonymous":
            client.force_login(getattr(self, actor))
        return client

    def add_version(self, data, name="Glyphs"):
        dataset, _ = TeamDataset.objects.get_or_create(
            team=self.team, name=name, defaults={"created_by": self.owner}
        )
        return version_add(version=version_store(data), dataset=dataset, user=self.owner)

    def add_model(self, trained, name="A model"):
        model = model_store(trained)
        model.team, model.created_by, model.name = self.team, self.owner, name
        model.version = self.version
        model.save()
        return model

    @cached_property
    def version(self):
        return self.add_version(glyph_dataset())

    @cached_property
    def model(self):
        return self.add_model(glyph_model())

    def add_experiment(self, *plans, version=None):
        """An experiment whose runs are queued."""
        return experiment_create(
            team=self.team, user=self.owner, version=version or self.version, plans=plans
        )

    @cached_property
    def run(self):
        experiment = self.add_experiment(RunPlan("knn"))
        run_jobs()
        return experiment.runs.get()

    @cached_property
    def job(self):
        return Job.objects.create(
            team=self.team, kind="none", title="A job", url="/", status=Job.Status.FAILED
        )
