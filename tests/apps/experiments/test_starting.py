import pytest
from django.urls import reverse

from apps.experiments.models import Experiment, Run
from apps.experiments.plans import RunPlan
from apps.experiments.recipe_forms import SettingsForm
from apps.jobs.models import Job
from ocrsite.ml.families import RECIPES
from tests.world import run_jobs


def post(world, route, **data):
    url = reverse(f"experiments:{route}", args=[world.team.slug])
    return world.client().post(url, {"version": world.version.pk, **data})


def test_the_form_counts_the_runs_that_it_then_makes(world):
    sweep = {"mlp-sweep-setting0": "hidden", "mlp-sweep-values0": "8; 16, 8", "mlp-epochs": "2"}
    form = {"recipes": ["knn", "mlp"], "seeds": 2, "sizes": "5, All", **sweep}
    assert post(world, "run_count", **form).text == "This makes 12 runs."
    assert not Run.objects.exists()

    assert (
        post(world, "experiment_create", **form).url == Experiment.objects.get().get_absolute_url()
    )
    assert Run.objects.count() == 12
    run = Run.objects.get(name="mlp epochs=2 hidden=16,8 (5 a class) seed 1")
    assert (run.config["hidden"], run.training_images) == ([16, 8], 20)


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({"recipes": []}, "Tick at least one"),
        ({"mlp-epochs": "-1"}, "mlp.epochs"),
        ({"mlp-sweep-setting0": "l2", "mlp-sweep-values0": "0.1..1"}, "random samples"),
        ({"mlp-sweep-setting0": "l2"}, "and values"),
        ({"sizes": "1,000"}, "without separators"),
        ({"seeds": 50, "sizes": "1 2 3 4 5"}, "at most 200"),
        ({"mlp-optimiser": "levenberg-marquardt", "mlp-hidden": "500"}, "mlp: "),
    ],
)
def test_a_form_that_cannot_work_says_why_and_queues_nothing(world, form, reason):
    for route in ("run_count", "experiment_create"):
        assert reason in post(world, route, **{"recipes": "mlp", **form}).text
    assert not Experiment.objects.exists()


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_a_settings_form_sent_back_untouched_changes_nothing(recipe):
    shown = {field.html_name: field.value() for field in SettingsForm(recipe, None)}
    assert SettingsForm(recipe, shown).settings() == {}


def test_a_finished_run_has_its_results_and_a_model_in_the_zoo(world):
    run = world.add_experiment(RunPlan("mlp", {"epochs": 30})).runs.get()
    run_jobs()
    run.refresh_from_db()
    assert run.tested == world.version.test_images
    assert run.model.accuracy == run.accuracy > 0.9
    fractions = [point["fraction"] for point in run.curves]
    assert fractions == sorted(fractions) != []


def test_a_run_that_diverges_says_so_and_gives_no_model(world):
    wild = {"optimiser": "sgd", "learning_rate": 100, "output": "linear", "hidden": "32, 32"}
    experiment = world.add_experiment(RunPlan("mlp", wild))
    run_jobs()
    assert "diverged" in world.client().get(experiment.get_absolute_url()).text
    assert experiment.runs.get().model is None


def test_a_clone_joins_the_experiment_with_its_changes(world):
    run = world.add_experiment(RunPlan("mlp", {"epochs": 3})).runs.get()
    url = reverse("experiments:run_clone", args=[run.pk])
    shown = {
        field.html_name: field.value() for field in world.client().get(url).context["settings"]
    }
    world.client().post(url, {**shown, "seed": 7, "mlp-batch": 4})
    assert run.experiment.runs.get(seed=7).settings == {"epochs": 3, "batch": 4}


def test_cancel_all_stops_this_experiment_alone(world):
    ours, other = (world.add_experiment(RunPlan("knn"), RunPlan("svm")) for _ in range(2))
    world.client().post(reverse("experiments:experiment_cancel", args=[ours.pk]))
    assert {run.job.status for run in ours.runs.all()} == {Job.Status.CANCELLED}
    assert {run.job.status for run in other.runs.all()} == {Job.Status.QUEUED}
