from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.experiments.plans import RunPlan
from apps.experiments.services import comment_add, experiment_create
from apps.home.selectors import MOST_JOBS, best_models
from apps.jobs.models import Job
from apps.zoo.models import ZooModel
from tests.crowd import multiply, twin
from tests.world import run_jobs


def queue(world, runs=1, name="Trial"):
    plans = [RunPlan("logistic", seed=seed) for seed in range(runs)]
    return experiment_create(
        team=world.team, user=world.member, version=world.version, plans=plans, name=name
    )


def test_an_empty_team_is_told_what_to_do_first(world):
    assert "Add a dataset" in world.client("member").get("/t/lab/").text


def test_running_jobs_come_before_waiting_ones_and_the_rest_are_counted(world):
    last = queue(world, runs=8).runs.get(seed=7).job
    Job.objects.filter(pk=last.pk).update(status=Job.Status.RUNNING)
    page = world.client("viewer").get("/t/lab/")
    assert page.context["work"].jobs[0] == last
    assert f"{Job.objects.count() - MOST_JOBS} more are waiting" in page.text


def test_best_model_is_never_chosen_across_versions(world, glyphs):
    earlier, later = world.version, world.add_version(glyphs)
    scores = [(earlier, 0.99), (later, 0.8), (later, 0.9), (later, None)]
    models = [twin(world.model, version=version, accuracy=score) for version, score in scores]
    ZooModel.objects.bulk_create(models)
    assert best_models(world.team) == [(later.dataset, models[2])]


def test_activity_is_the_teams_own_newest_first_and_as_typed(world):
    comment_add(experiment=queue(world, name="<b>x</b>"), user=world.owner, text="<i>y</i>")
    page = world.client("viewer").get("/t/lab/", headers={"HX-Request": "true"})
    assert [(str(each.who), each.did) for each in page.context["activity"]] == [
        ("owner", "commented on"),
        ("member", "started the experiment"),
        ("owner", "added the dataset"),
    ]
    assert "&lt;b&gt;x&lt;/b&gt;" in page.text
    assert "<i>" not in page.text
    assert "Glyphs" not in world.client("outsider").get("/t/elsewhere/").text


def test_queries_do_not_multiply_with_runs(world):
    experiment = queue(world)
    run_jobs()
    client = world.client()

    def count_queries(url):
        client.get(url)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        return len(queries)

    urls = ["/t/lab/", reverse("home:delete", args=["dataset", world.version.dataset_id])]
    few = list(map(count_queries, urls))
    multiply(experiment.runs.get(), 200)
    assert list(map(count_queries, urls)) == few
