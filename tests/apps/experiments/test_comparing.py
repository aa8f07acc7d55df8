import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import escape

from apps.datasets.versions import version_open
from apps.experiments.models import Run
from apps.experiments.plans import RunPlan
from apps.experiments.views.comparing import TABS
from apps.zoo.store import model_open
from ocrsite.ml.dataset import Split
from tests.crowd import multiply
from tests.glyphs import glyph_dataset
from tests.world import run_jobs

NAMES = ("<b>x</b>", "=1+1", '"; --', "a/b")


@pytest.fixture
def experiment(world):
    """Look-alikes under awkward names. The last class has no test images."""
    data = glyph_dataset("O0QD", per_class=60, side_px=8)
    split = np.where(data.labels == 3, Split.TRAIN, data.split).astype(np.uint8)
    version = world.add_version(replace(data, classes=NAMES, split=split), name="=2+2")
    plans = [RunPlan("tree", per_class=2), RunPlan("knn"), RunPlan("knn", seed=1)]
    experiment = world.add_experiment(*plans, version=version)
    run_jobs()
    return experiment


def get(world, thing, **query):
    return world.client().get(thing.get_absolute_url(), query, follow=True)


def table(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


@pytest.mark.parametrize("clustered", ["", "1"])
def test_each_cell_shows_exactly_the_images_that_it_counts(world, experiment, clustered):
    run, data = experiment.runs.get(recipe="tree"), version_open(experiment.version)
    test, model = data.indices(Split.TEST), model_open(run.model)
    truths = np.array(NAMES)[data.labels[test]]
    answers = np.array(model.classes)[model.probabilities(data.images[test]).argmax(axis=1)]
    assert (truths != answers).any()

    figure = get(world, run, clustered=clustered).context["panels"][0]["matrices"][0]["figure"]
    for (y, x), count in np.ndenumerate(figure["data"][0]["z"]):
        cell = get(world, run, clustered=clustered, run=run.pk, x=x, y=y).context["cell"]
        counted = test[(truths == cell["true"]) & (answers == cell["answer"])]
        assert sorted(image.index for image in cell["images"]) == counted.tolist()
        assert len(counted) == count


def test_names_stay_text_on_every_tab_and_in_the_saved_file(world, experiment):
    pages = {tab: get(world, experiment, tab=tab).text for tab in TABS}
    pages["file"] = get(world, experiment, download="html").getvalue().decode()
    assert not any("<b>x</b>" in page for page in pages.values())
    assert all(escape(name) in pages["classes"] for name in NAMES)
    assert all(f"<h2>{title}</h2>" in pages["file"] for title, _ in TABS.values())
    assert "/runs/" not in pages["file"]


def test_tables_download_with_no_formula_and_undefined_left_empty(world, experiment):
    rows = table(get(world, experiment, download="classes"))
    assert [row["class"] for row in rows[:4]] == ["<b>x</b>", "'=1+1", '"; --', "a/b"]
    assert (rows[3]["images"], rows[3]["sensitivity"], rows[3]["f1"]) == ("0", "", "")
    assert {row["dataset"] for row in table(get(world, experiment, download="runs"))} == {
        "'=2+2 v1"
    }
    cells = table(get(world, experiment, download="confusion"))
    assert sum(int(row["images"]) for row in cells) == 2 * experiment.version.test_images


def test_the_paired_test_agrees_with_the_accuracies(world, experiment):
    [pair] = table(get(world, experiment, download="pairs"))
    a, b = (experiment.runs.get(name=pair[side]) for side in "ab")
    lead = int(pair["only_a_right"]) - int(pair["only_b_right"])
    assert lead == round((a.accuracy - b.accuracy) * a.tested) < 0
    assert (
        b.name
        in get(world, experiment, tab="differences").context["verdict"].words.split(" is ")[0]
    )


def test_seeds_are_grouped_and_ranked_on_validation_not_on_test(world, experiment):
    experiment.runs.filter(recipe="tree").update(validation_accuracy=1, accuracy=0)
    experiment.runs.filter(recipe="knn").update(validation_accuracy=0.5)
    [ranking] = get(world, experiment).context["comparison"].rankings
    assert [(s.name, len(s.entries)) for s in ranking.seeds] == [
        ("tree (2 a class)", 1),
        ("knn", 2),
    ]


def test_runs_on_different_test_sets_are_not_ranked_together(world, experiment):
    runs = [world.run.pk, *experiment.runs.values_list("pk", flat=True)]
    url = reverse("experiments:run_compare", args=[world.team.slug])
    for tab in TABS:
        response = world.client().get(url, {"runs": runs, "tab": tab})
        assert "2 different test sets" in response.text
    assert [len(each.entries) for each in response.context["comparison"].rankings] == [3, 1]


def test_another_teams_run_cannot_be_slipped_into_a_comparison(world):
    url = reverse("experiments:run_compare", args=[world.other_team.slug])
    assert world.client("outsider").get(url, {"runs": world.run.pk}).status_code == 404


def test_search_finds_every_word_among_names_notes_and_tags(world):
    wanted, _ = (world.add_experiment(RunPlan("knn")) for _ in range(2))
    edit = reverse("experiments:experiment_edit", args=[wanted.pk])
    world.client().post(edit, {"name": "Plates", "tags": "night, uk", "notes": "100% sure"})
    url = reverse("experiments:experiment_list", args=[world.team.slug])
    assert list(world.client().get(url, {"q": "NIGHT plates 100%"}).context["page"]) == [wanted]


def test_more_runs_cost_no_more_queries(world):
    client = world.client()
    lists = [reverse(f"experiments:{kind}_list", args=["lab"]) for kind in ("experiment", "run")]

    def queries(experiment):
        with CaptureQueriesContext(connection) as captured:
            for url in (*lists, experiment.get_absolute_url()):
                assert client.get(url).status_code == 200
        return len(captured)

    few = queries(world.run.experiment)
    assert queries(multiply(world.run, 100)[0]) == few


def test_the_ticked_runs_go_to_the_report_form(world):
    response = world.client().get(world.run.get_absolute_url(), {"report": 1}, follow=True)
    assert response.context["form"].model_rows()[0] == (world.run.model, True)


def test_search_ignores_case_in_any_script(world):
    Run.objects.filter(pk=world.run.pk).update(name="Über (1)")
    found = [world.client().get("/t/lab/runs/", {"q": q}).text for q in ("üBER (1", "ü.er")]
    assert ["Über (1)" in page for page in found] == [True, False]
