from dataclasses import replace

import pytest
from django.urls import reverse

from apps.common.templatetags.ui import percent
from apps.experiments.models import Run
from apps.experiments.plans import RunPlan
from apps.home.papers.catalogue import PAPERS
from apps.home.papers.paper import ACCURACY, Data, Row, Table
from apps.home.papers.selectors import comparisons
from apps.jobs.models import Job
from apps.robustness.models import Report
from ocrsite.ml.dataset import DataSize
from ocrsite.ml.families import find_recipe
from tests.glyphs import glyph_dataset
from tests.world import run_jobs

GLYPHS = Data("glyphs", "Glyphs", classes=4, side_px=20, least_images=100, advice="Draw some.")


@pytest.fixture
def paper(monkeypatch):
    """A paper small enough to reproduce at once."""
    rows = [
        Row("Neighbours", RunPlan("knn"), 0.9),
        Row("Neighbours, turned", RunPlan("knn"), 0.5, trial="rotation"),
        Row("One image", RunPlan("knn", {"neighbours": 1}, per_class=1), None),
    ]
    small = replace(PAPERS["thesis"], tables=[Table("Glyphs", "", GLYPHS, ACCURACY, rows)])
    monkeypatch.setitem(PAPERS, "thesis", small)
    return small


def post(world, action, **versions):
    url = reverse(f"home:paper_{action}", args=[world.team.slug, "thesis"])
    return world.client().post(url, {key: version.pk for key, version in versions.items()})


def page(world):
    return world.client().get(reverse("home:papers", args=[world.team.slug]))


@pytest.mark.parametrize("slug", PAPERS)
def test_every_row_names_settings_that_suit_its_data(slug):
    for table in PAPERS[slug].tables:
        data = table.data
        size = DataSize(data.least_images, data.classes, data.side_px, data.side_px)
        for row in table.rows:
            find_recipe(row.plan.recipe).with_settings(row.plan.settings).config.resolve(size)


def test_button_fills_each_row_from_its_own_run_or_report(world, paper):
    version = world.version
    assert page(world).context["form"]["glyphs"].initial == version
    assert post(world, "reproduce", glyphs=version).status_code == 302
    run_jobs()
    (comparison,) = comparisons(world.team, paper)
    plain, turned, one_image = comparison.lines
    runs = {run.per_class: run for run in Run.objects.all()}
    assert Run.objects.count() == 2
    assert (plain.paper, plain.ours) == (percent(0.9), percent(runs[None].accuracy))
    assert one_image.url == runs[1].get_absolute_url()
    assert turned.url == Report.objects.get().get_absolute_url()
    assert turned.ours != plain.ours
    assert f"<strong>{turned.ours}</strong>" in page(world).text


def test_second_press_queues_nothing_until_stopped(world, paper):
    post(world, "reproduce", glyphs=world.version)
    assert post(world, "reproduce", glyphs=world.version).status_code == 409
    post(world, "stop")
    assert [run.job.status for run in Run.objects.all()] == [Job.Status.CANCELLED] * 2
    assert post(world, "reproduce", glyphs=world.version).status_code == 302


def test_run_is_kept_if_its_starter_has_left_the_team(world, paper):
    post(world, "reproduce", glyphs=world.version)
    world.owner.memberships.all().delete()
    run_jobs()
    plain, turned, _ = comparisons(world.team, paper)[0].lines
    assert (plain.job.status, turned.job) == (Job.Status.DONE, None)


def test_other_data_than_the_papers_is_said_to_be_so(world, paper):
    post(world, "reproduce", glyphs=world.add_version(glyph_dataset(side_px=12, per_class=8)))
    assert "is 12×12 pixels; the paper had 20×20" in page(world).text


def test_data_that_one_row_cannot_use_queues_no_row(world):
    tiny = world.add_version(glyph_dataset(side_px=8, per_class=8), "Tiny")
    assert "7×7 kernel" in post(world, "reproduce", mnist=world.version, plates=tiny).text
    assert "Choose a dataset" in post(world, "reproduce").text
    assert not Run.objects.exists()
