import numpy as np
import pytest

from ocrsite.ml.robustness import scoring
from ocrsite.ml.robustness.findings import breaking_points, default_level, findings
from ocrsite.ml.robustness.plan import CLEAN
from ocrsite.ml.robustness.presets import make_plan
from ocrsite.ml.robustness.results import Entrant, Results


def results_of(**curves):
    """Each model's right answers of 1,000, at −80°, −40°, 0°, 40° and 80°."""
    plan = make_plan("protocol", 28, ranges={"rotation": (-80, 80)})
    [sweep] = plan.sweeps
    right = np.arange(1000) < np.array(list(curves.values())).T[..., None]
    return Results.model_construct(
        plan=plan,
        entrants=[Entrant.model_construct(name=name) for name in curves],
        tallies={
            point.key: scoring.tally(np.zeros(1000, int), at_point, 1)
            for point, at_point in zip(sweep.points, right, strict=True)
        },
        contests={
            CLEAN.key: scoring.point_contest(right[2]),
            "rotation": scoring.sweep_contest(right[[0, 1, 3, 4]].sum(axis=0), 4),
        },
    )


@pytest.mark.parametrize(
    ("curve", "severities"),
    [
        ([500, 950, 1000, 800, 950], [-45, 21]),
        ([900, 950, 1000, 950, 900], []),
        ([950, 950, 899, 950, 950], [0]),
    ],
)
def test_a_model_breaks_where_its_curve_first_goes_below_the_level(curve, severities):
    results = results_of(model=curve)
    assert breaking_points(results, results.plan.sweeps[0], 0, 0.9) == severities


def test_findings_name_the_winner_the_breaks_and_what_is_noise():
    results = results_of(cnn=[200, 800, 990, 900, 200], neo=[950, 960, 988, 960, 950])
    assert findings(results, 0.9) == [
        "On clean images, cnn (99.00%) and neo (98.80%) are within noise of each other.",
        "neo wins under rotation.",
        "cnn first falls below 90% under rotation (−19°).",
        "neo stays above 90% throughout.",
    ]


def test_a_small_lead_is_shared_and_a_large_one_is_not():
    results = results_of(a=[800, 900, 990, 900, 802], b=[800, 900, 850, 900, 800])
    assert findings(results, 0.9)[:2] == [
        "On clean images, a (99.00%) is the most accurate.",
        "Under rotation, a and b share the lead, within noise.",
    ]


def test_the_default_level_is_one_that_the_best_model_reaches():
    assert [default_level(results_of(a=[0, 0, n, 0, 0])) for n in (999, 910, 640)] == [
        0.9,
        0.8,
        0.6,
    ]
