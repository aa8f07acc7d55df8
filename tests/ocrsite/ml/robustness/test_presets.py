import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ocrsite.ml.distortions import DISTORTIONS
from ocrsite.ml.errors import InputError
from ocrsite.ml.robustness.plan import Plan
from ocrsite.ml.robustness.presets import PRESETS, make_plan, make_sweep


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_fits_every_image_size_and_survives_storage(preset):
    for side_px in (1, 2, 5, 8, 16, 20, 28, 32, 64, 128):
        plan = make_plan(preset, side_px)
        assert Plan.model_validate(plan.model_dump(mode="json")).points == plan.points


def test_quick_and_full_cover_every_distortion_and_the_whole_circle():
    for preset in ("quick", "full"):
        sweeps = {sweep.name: sweep for sweep in make_plan(preset, 28).sweeps}
        assert sweeps.keys() == DISTORTIONS.keys()
        assert sweeps["rotation"].span == (-180, 180)


def test_lengths_follow_the_size_of_the_images():
    assert [PRESETS["protocol"].ranges(side)["shift"] for side in (28, 56)] == [(0, 4), (0, 8)]


@given(st.sampled_from(sorted(DISTORTIONS)), st.floats(0, 1), st.floats(0, 1), st.integers(1, 24))
def test_a_sweep_holds_its_ends_and_the_neutral_severity(name, first, second, steps):
    axis = DISTORTIONS[name].axis
    least, most = axis.limits
    low, high = sorted(axis.snap(least + share * (most - least)) for share in (first, second))
    assume(low < high)
    severities = make_sweep(name, (low, high), steps, 28).severities
    assert {low, high, axis.neutral} <= set(severities)
    assert len(severities) <= steps + 3


@pytest.mark.parametrize(
    ("choices", "reason"),
    [
        ({"ranges": {"rotation": (30, -30)}}, "goes from 30° to −30°"),
        ({"ranges": {"rotation": (10, 10)}}, "at least 1° above its start"),
        ({"ranges": {"scale": (0, 1)}}, "between 0.2× and 4×"),
        ({"ranges": {"noise": (0, 120)}}, "between 0% and 100%"),
        ({"ranges": {"blur": (0, math.nan)}}, "must stay between"),
        ({"ranges": {"fog": (0, 1)}}, "no distortion 'fog'"),
        ({"seed": -1}, "seed must be"),
        ({"most_images": 0}, "at least 20"),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_reason(choices, reason):
    with pytest.raises(InputError, match=reason):
        make_plan("quick", 28, **choices)
