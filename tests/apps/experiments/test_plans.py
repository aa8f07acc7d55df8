import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.experiments.plans import RunPlan, Span, plans_expand
from ocrsite.ml.errors import InputError


def test_a_grid_makes_every_combination_with_every_size_and_seed():
    sweep = {"l2": [0.1, 1], "epochs": [1, 2, 3]}
    plans = plans_expand(RunPlan("mlp", {"batch": 8}), sweep=sweep, sizes=[5, None], seeds=2)
    runs = {(*plan.settings.items(), plan.per_class, plan.seed) for plan in plans}
    assert len(plans) == len(runs) == 24
    assert {plan.settings["batch"] for plan in plans} == {8}


@given(st.floats(0, 1), st.floats(1e-6, 1e3), st.integers(0, 99))
def test_random_samples_stay_in_range_and_repeat_with_the_seed(low, reach, seed):
    def drawn():
        sweep = {"l2": Span(low, low + reach)}
        return [
            p.settings["l2"]
            for p in plans_expand(RunPlan("mlp", seed=seed), sweep=sweep, samples=5)
        ]

    assert drawn() == drawn()
    assert all(low <= value <= low + reach for value in drawn())


def test_random_samples_never_repeat_a_point():
    plans = plans_expand(RunPlan("mlp"), sweep={"epochs": Span(1, 3)}, samples=10)
    assert sorted(plan.settings["epochs"] for plan in plans) == [1, 2, 3]


def test_a_huge_grid_is_refused_before_it_is_made():
    with pytest.raises(InputError, match="1,000,000,000,000 runs"):
        plans_expand(RunPlan("mlp"), sweep=dict.fromkeys("abc", range(10_000)))
