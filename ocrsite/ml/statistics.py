"""How sure an accuracy is, and whether two models really differ on the same images."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from ocrsite.ml.arrays import Mask

SIGNIFICANCE = 0.05
Z = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2)


@dataclass(frozen=True)
class PairedTest:
    """Of the same images, how many only the first model got right, and only the second."""

    only_first: int
    only_second: int
    p_value: float


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval of the proportion `right / total`."""
    if not total:
        return 0.0, 1.0
    centre = (right + Z**2 / 2) / (total + Z**2)
    reach = Z * math.sqrt(right * (total - right) / total + Z**2 / 4) / (total + Z**2)
    return (centre - reach if right else 0.0), (centre + reach if right < total else 1.0)


def mcnemar(first_right: Mask, second_right: Mask) -> PairedTest:
    """McNemar's exact two-sided test: were the models' disagreements a fair coin's?"""
    only_first = int(np.count_nonzero(first_right & ~second_right))
    only_second = int(np.count_nonzero(second_right & ~first_right))
    tosses, fewer = only_first + only_second, min(only_first, only_second)
    # The binomial tail, in logarithms, since 2 ** tosses soon overflows.
    heads = np.arange(1, fewer + 1)
    log_ways = np.append(0, np.log((tosses - heads + 1) / heads).cumsum())
    tail = float(np.exp(log_ways - tosses * math.log(2)).sum())
    return PairedTest(only_first, only_second, min(1.0, 2 * tail))


def paired_mean_p_value(first: np.ndarray, second: np.ndarray) -> float:
    """Two-sided paired t-test of scores (N,), such as each image's share of right answers."""
    from scipy.special import stdtr

    differences = first.astype(np.float64) - second
    count = len(differences)
    if count < 2 or not differences.any():
        return 1.0
    error = differences.std(ddof=1) / math.sqrt(count)
    if not error:
        # Every image agrees by the same margin, which leaves the sign test.
        return 0.5 ** (count - 1)
    return float(2 * stdtr(count - 1, -abs(differences.mean()) / error))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction, for tests that are read together; in the order given."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, np.float64)[order] * np.arange(len(order), 0, -1)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(scaled).clip(max=1)
    return corrected.tolist()
