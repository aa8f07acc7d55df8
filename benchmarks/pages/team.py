"""The crowded team and its pages. This runs inside the installation that is measured."""

import json

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.datasets.models import TeamDataset
from apps.datasets.versions import version_add, version_store
from apps.experiments.models import Run
from apps.experiments.plans import RunPlan
from apps.experiments.services import experiment_create
from apps.experiments.views.comparing import TABS
from apps.jobs.models import Job
from apps.robustness.models import Report
from apps.robustness.services import report_create
from apps.sharing.services import link_create
from apps.teams.models import User
from benchmarks.harness import real_data
from benchmarks.pages import COMPARING
from ocrsite.ml.readers import read_dataset
from tests.crowd import multiply
from tests.site import wait_for

RUNS = 2000
OF_THE_TEAM = (
    "home:team",
    "home:papers",
    "datasets:dataset_list",
    "experiments:experiment_list",
    "experiments:experiment_create",
    "experiments:run_list",
    "zoo:model_list",
    "zoo:recipe_list",
    "robustness:report_list",
    "robustness:report_create",
    "classify:classify",
    "classify:batch_list",
    "teams:member_list",
    "sharing:link_list",
    "jobs:worker_list",
)


def fill() -> None:
    """Print each page's address and its number of queries, as JSON."""
    user = User.objects.get()
    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    pages = {}
    for name, address in addresses(*crowd(user)).items():
        with CaptureQueriesContext(connection) as queries:
            client.get(address)
        pages[name] = address, len(queries)
    print(json.dumps(pages))


def crowd(user: User) -> tuple[Run, Report]:
    """Twenty runs that are really trained, a report, and copies of one run for the rest."""
    team = user.teams.get()
    dataset = TeamDataset.objects.create(team=team, name="MNIST")
    mnist = version_store(read_dataset([real_data() / "mnist"]).dataset)
    version = version_add(version=mnist, dataset=dataset, user=user)
    plans = [RunPlan("logistic", per_class=size) for size in range(5, 25)]
    experiment = experiment_create(team=team, user=user, version=version, plans=plans)
    wait_for_workers()
    run = experiment.runs.earliest("created_at")
    report = report_create(
        team=team, user=user, version=version, models=[run.model], most_images=200
    )
    wait_for_workers()
    multiply(run, RUNS - len(plans))
    return run, report


def wait_for_workers() -> None:
    wait_for(lambda: not Job.objects.filter(status__in=Job.ACTIVE).exists(), timeout_s=900)


def addresses(run: Run, report: Report) -> dict[str, str]:
    experiment, version = run.experiment, run.experiment.version
    routes = dict.fromkeys(OF_THE_TEAM, (run.team.slug,)) | {
        "datasets:version_detail": [version.pk],
        "datasets:version_health": [version.pk],
        "datasets:version_history": [version.pk],
        "experiments:experiment_detail": [experiment.pk],
        "experiments:run_detail": [run.pk],
        "experiments:run_clone": [run.pk],
        "zoo:model_detail": [run.model_id],
        "robustness:report_detail": [report.pk],
        "sharing:links": ["experiment", experiment.pk],
        "home:delete": ["dataset", version.dataset_id],
    }
    pages = {name: reverse(name, args=args) for name, args in routes.items()}
    link = link_create(thing=experiment, user=run.created_by, days=1)
    pages["a shared experiment"] = link.get_absolute_url() + experiment.get_absolute_url()[1:]
    pages["a search of the runs"] = pages["experiments:run_list"] + "?q=logistic+mnist"
    compare = reverse("experiments:run_compare", args=[run.team.slug])
    runs = "&".join(f"runs={each.pk}" for each in experiment.runs.all())
    return pages | {f"{COMPARING}: {tab}": f"{compare}?{runs}&tab={tab}" for tab in TABS}
