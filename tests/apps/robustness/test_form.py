from dataclasses import replace

import pytest
from django.urls import reverse

from apps.robustness.models import Report
from apps.robustness.services import report_create
from apps.zoo.models import ZooModel
from ocrsite.ml.errors import InputError
from ocrsite.ml.robustness.plan import Plan
from tests.glyphs import glyph_dataset
from tests.world import glyph_model

CREATE = "/t/lab/reports/new/"


def submit(world, **changes):
    choices = {"models": [world.model.pk], "version": world.version.pk, "preset": "quick"}
    return world.client().post(CREATE, choices | {"seed": 5, "sweeps": ["rotation"]} | changes)


def test_typed_ranges_replace_the_presets_and_blank_ones_keep_them(world):
    response = submit(world, sweeps=["rotation", "noise"], rotation_to=45, scale_from=-3)
    report = Report.objects.get()
    assert response.url == reverse("robustness:report_detail", args=[report.pk])
    plan = Plan.model_validate(report.plan)
    assert {s.name: s.span for s in plan.sweeps} == {"rotation": (-180, 45), "noise": (0, 60)}
    assert (plan.seed, report.name, report.job.status) == (5, "A model on Glyphs", "queued")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"rotation_from": 50, "rotation_to": 10}, "goes from 50° to 10°"),
        ({"rotation_to": 720}, "between −180° and 180°"),
        ({"rotation_to": "nan"}, "Enter a number"),
        ({"models": []}, "Tick at least one model"),
        ({"version": "x"}, "errorlist"),
        ({"preset": "slow"}, "Select a valid choice"),
    ],
)
def test_a_choice_that_makes_no_sense_is_refused_with_the_reason(world, changes, reason):
    assert reason in submit(world, **changes).text
    assert not Report.objects.exists()


def test_a_model_and_a_dataset_that_share_no_classes_are_refused(world):
    other = world.add_version(glyph_dataset("xyz", per_class=4), "Other")
    page = submit(world, version=other.pk, rotation_to=33).text
    assert "“A model” and the test images of Other v1 share no classes" in page
    assert 'value="33"' in page


def test_models_with_no_class_in_common_are_refused(world):
    halves = [world.add_model(replace(glyph_model(), classes=tuple(c))) for c in ("ABxy", "xy47")]
    assert "known to all of these models" in submit(world, models=[m.pk for m in halves]).text


def test_another_teams_model_is_neither_offered_nor_taken(world):
    ZooModel.objects.filter(pk=world.model.pk).update(team=world.other_team)
    world.model.refresh_from_db()
    assert str(world.model.pk) not in world.client().get(CREATE).text
    assert submit(world).status_code == 200
    with pytest.raises(InputError, match="of one team"):
        report_create(
            team=world.team, user=world.owner, version=world.version, models=[world.model]
        )


def test_a_chosen_model_brings_the_version_that_it_was_trained_on(world):
    world.add_version(glyph_dataset(per_class=4), "Another")
    page = world.client().get(CREATE, {"models": world.model.pk}).text
    assert f'value="{world.version.pk}" selected' in page
    assert f'value="{world.model.pk}" checked' in page
