import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ocrsite.ml.statistics import holm, mcnemar, paired_mean_p_value, wilson_interval

counts = st.integers(0, 30) | st.integers(0, 20_000)


@given(right=counts, wrong=counts)
def test_wilson_interval_matches_scipy(right, wrong):
    total = right + wrong
    expected = stats.binomtest(right, total).proportion_ci(method="wilson") if total else (0, 1)
    assert wilson_interval(right, total) == pytest.approx(tuple(expected))


@given(first=counts, second=counts)
def test_mcnemar_is_scipys_binomial_test_of_the_disagreements(first, second):
    lengths = [first, second, 7, 3]
    test = mcnemar(*(np.repeat(row, lengths) == 1 for row in ([1, 0, 1, 0], [0, 1, 1, 0])))
    expected = stats.binomtest(first, first + second).pvalue if first + second else 1
    assert (test.only_first, test.only_second) == (first, second)
    assert test.p_value == pytest.approx(expected, rel=1e-6, abs=1e-200)


def test_paired_mean_matches_scipy():
    first, second = np.random.default_rng(0).integers(0, 7, (2, 40))
    expected = stats.ttest_rel(first, second).pvalue
    assert paired_mean_p_value(first, second) == pytest.approx(expected)


def test_paired_mean_without_spread():
    assert paired_mean_p_value(np.ones(9), np.ones(9)) == 1
    assert paired_mean_p_value(np.ones(3), np.zeros(3)) == stats.binomtest(3, 3).pvalue


def test_holm_steps_down_and_never_reorders():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.9, 0.8]) == [1, 1]
    assert holm([]) == []
