import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from apps.robustness.selectors import report_open
from tests.apps.robustness.reports import finished_report, queued_report
from tests.world import glyph_model, run_jobs


def get(world, report, part="", **query):
    return world.client("viewer").get(report.get_absolute_url() + part, query)


def test_each_point_of_a_curve_is_streamed_as_it_is_measured(world):
    report = finished_report(world)
    streamed = {
        data["severities"]["rotation"]: data["marks"][0][0]
        for data in report.job.events.values_list("body__data", flat=True)
        if data
    }
    with report_open(report) as file:
        assert streamed == file.results.curve(file.results.plan.sweeps[0], 0)


def test_the_level_is_the_readers_choice(world):
    report = finished_report(world)
    assert "first falls below 90% under rotation" in get(world, report).text
    assert "stays above 1% throughout" in get(world, report, level=1).text
    assert get(world, report, level=0).status_code == 400


def test_a_point_shows_its_matrix_and_the_images_that_the_model_failed(world):
    report = finished_report(world)
    point = get(world, report, "point/", at="rotation_90/0").context["point"]
    matrix = np.array(point["matrix"]["data"][0]["z"])
    images, truths, answers = zip(*point["failures"], strict=True)
    assert len(images) == matrix.sum() - matrix.trace()
    assert glyph_model().predict(np.stack(images)) == list(answers)

    y, x = (world.version.classes.index(name) for name in (truths[0], answers[0]))
    cell = get(world, report, "point/", at=f"rotation_90/0/{y}/{x}").context["point"]
    assert [names for _, *names in cell["failures"]] == [[truths[0], answers[0]]] * matrix[y, x]


def test_a_point_that_is_not_in_the_report_is_refused(world):
    report = finished_report(world)
    for at in ("rotation_91/0", "clean", "clean/1", "clean/0/9", "clean/x", "clean/0/0/0/1/1", ""):
        assert get(world, report, "point/", at=at).status_code == 400


def test_names_stay_text_in_the_page_and_both_downloads(world):
    marked = world.add_model(replace(glyph_model(), classes=(*"AB4", "<b>7")), "=</script><b>")
    report = finished_report(world, models=[marked])
    html, table = (get(world, report, part).getvalue() for part in ("html/", "csv/"))
    for page in (html.decode(), get(world, report).text, get(world, report, "playground/").text):
        assert "=&lt;/script&gt;&lt;b&gt;" in page
        assert "</script><b>" not in page
        assert "<b>7" not in page
    rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
    assert {row["model"] for row in rows} == {"'=</script><b>"}
    curve = [float(row["severity"]) for row in rows if row["distortion"] == "rotation"]
    assert curve == [-90, -45, 0, 45, 90]


def test_the_playground_shows_what_the_model_answers_to_the_distorted_image(world):
    report = finished_report(world)
    upright, turned = (
        get(world, report, "playground/", image=1, rotation=angle).context for angle in (0, 90)
    )
    np.testing.assert_array_equal(turned["pixels"], np.rot90(upright["pixels"]))
    assert upright["entrants"][0]["answer"] == upright["truth"] == "B"
    confidence = glyph_model().probabilities(turned["pixels"][None]).max()
    assert turned["entrants"][0]["confidence"] == pytest.approx(confidence)
    assert get(world, report, "playground/", blur=1e9).status_code == 400


def test_a_report_outlives_its_models(world):
    report = finished_report(world)
    world.model.delete()
    assert "A model reads" in get(world, report).text
    assert "Deleted from the zoo" in get(world, report, "playground/").text


def test_a_report_whose_model_went_before_it_started_fails_with_the_reason(world):
    report = queued_report(world)
    world.model.delete()
    run_jobs()
    assert "The model “A model” has been deleted." in get(world, report).text
    assert get(world, report, "csv/").status_code == 409
