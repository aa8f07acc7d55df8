"""What tests and benchmarks ask of a running installation from inside; see `Installation.inside`.

A user and their team have the same name, and every id is a string.
"""

from hashlib import sha256
from zipfile import ZipFile

import numpy as np
import safetensors.numpy
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client

from apps.api.services import token_create
from apps.common.file_names import file_fields
from apps.common.files import file_path
from apps.datasets.importing.services import import_start, sample_add
from apps.datasets.models import DatasetVersion, TeamDataset
from apps.datasets.versions import version_open
from apps.experiments.models import Run
from apps.experiments.plans import RunPlan
from apps.experiments.services import experiment_create
from apps.jobs import services
from apps.jobs.models import Job, Worker
from apps.robustness.models import Report
from apps.robustness.services import report_create
from apps.teams.models import Role, Team, User
from apps.teams.services import team_create
from apps.zoo.models import ZooModel
from apps.zoo.store import model_open
from ocrsite import startup
from ocrsite.ml.dataset import Split
from ocrsite.ml.evaluation import evaluate
from tests import world
from tests.crowd import multiply
from tests.site import PASSWORD


def migrate():
    startup.migrate()


def run_jobs():
    world.run_jobs()


def add_account(name):
    team_create(name=name, user=User.objects.create_user(name, password=PASSWORD))


def add_team(name):
    """A team with nothing in it, not even the sample dataset."""
    team = Team.objects.create(name=name, slug=name)
    team.memberships.create(user=User.objects.create_user(name, password=PASSWORD), role=Role.OWNER)


def session(name):
    return _client(name).session.session_key


def token(name):
    return token_create(**_who(name), name="errands")


def enqueue(name, kind, *, crashes=0, queue="train", needs_gpu=False, until="/"):
    with transaction.atomic():
        details = {"title": kind, "url": until, "needs_gpu": needs_gpu}
        queued = services.job_enqueue(**_who(name), kind=kind, queue=queue, **details)
        Job.objects.filter(pk=queued.pk).update(crashes=crashes)
    return str(queued.pk)


def upload(name, content):
    file = SimpleUploadedFile("characters.zip", content)
    return str(import_start(**_who(name), files=[file], preview=False).job_id)


def train(name, recipe, seeds=(0,), **settings):
    """Queue runs on the team's first dataset, and return their jobs."""
    plans = [RunPlan(recipe, settings, seed) for seed in seeds]
    experiment = experiment_create(**_who(name), version=_first(DatasetVersion, name), plans=plans)
    return [str(run.job_id) for run in experiment.runs.order_by("job__created_at")]


def report(name, **options):
    first = {"version": _first(DatasetVersion, name), "models": [_first(ZooModel, name)]}
    return str(report_create(**_who(name), **first, **options).job_id)


def add_sample(name):
    sample_add(**_who(name))


def copy_first_run(name, count):
    multiply(Run.objects.filter(team__slug=name).earliest("created_at"), count)


def cancel(pk):
    row = Job.objects.get(pk=pk)
    services.job_cancel(job=row, user=row.created_by)


def retry(pk):
    row = Job.objects.get(pk=pk)
    services.job_retry(job=row, user=row.created_by)


def job(pk):
    return Job.objects.values().get(pk=pk)


def jobs(**filters):
    return list(Job.objects.filter(**filters).order_by("created_at").values())


def events(pk):
    return list(Job.objects.get(pk=pk).events.order_by("number").values_list("body", flat=True))


def workers():
    return list(Worker.objects.alive().values())


def pages(name):
    """The address of each thing that the team has."""
    tables = (TeamDataset, DatasetVersion, Run, ZooModel, Report)
    rows = [row for table in tables for row in table.objects.filter(team__slug=name)]
    experiments = {row.experiment for row in rows if isinstance(row, Run)}
    return [row.get_absolute_url() for row in [*rows, *experiments]]


def visit_pages(name):
    client = _client(name)
    return {path: client.get(path, follow=True, secure=True).status_code for path in pages(name)}


def accuracies(name):
    """Each run's accuracy as its stored model scores now, and as it was recorded."""
    found = []
    for run in Run.objects.filter(team__slug=name):
        data = version_open(run.experiment.version)
        scores = evaluate(model_open(run.model), data, data.indices(Split.TEST)).scores
        found.append((scores.accuracy, run.accuracy))
    return found


def first_model(name):
    return str(_first(ZooModel, name).pk)


def outcomes(name):
    """A digest of each dataset, each model's weights, and each finished report's answers."""
    ours = {"team__slug": name}
    versions = DatasetVersion.objects.filter(**ours).order_by("created_at")
    models = ZooModel.objects.filter(**ours, run__isnull=False).order_by("created_at")
    reports = Report.objects.filter(**ours).exclude(file="").order_by("created_at")
    return {
        "import": [_digest([d.images, d.labels, d.split]) for d in map(version_open, versions)],
        "run": [_digest(_tensors(model.file.name)) for model in models],
        "report": [_digest(_answers(row.file.name)) for row in reports],
    }


def damaged_files():
    """The files that a row names, and that are missing or cannot be read to their end."""
    names = {
        name
        for table in apps.get_models()
        for field in file_fields(table)
        for name in table._base_manager.values_list(field, flat=True)
    }
    return [name for name in filter(None, names) if not _is_whole(name)]


def _client(name):
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get(username=name))
    return client


def _who(name):
    return {"team": Team.objects.get(slug=name), "user": User.objects.get(username=name)}


def _first(table, name):
    ours = table.objects.filter(team__slug=name)
    return (ours.filter(built_in=False) if table is ZooModel else ours).earliest("created_at")


def _digest(arrays):
    return sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()


def _tensors(name):
    return [array for _, array in sorted(safetensors.numpy.load_file(file_path(name)).items())]


def _answers(name):
    with np.load(file_path(name)) as arrays:
        return [arrays[key] for key in sorted(arrays) if key.startswith("answers/")]


def _is_whole(name):
    try:
        path = file_path(name)
        if path.suffix == ".npy":
            return np.load(path) is not None
        if path.suffix in (".safetensors", ".checkpoint"):
            return safetensors.safe_open(path, "numpy") is not None
        with ZipFile(path) as archive:
            return archive.testzip() is None
    except Exception:
        return False
