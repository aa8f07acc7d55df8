"""From answers to counts, and from counts to who is ahead."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Floats, Integers, Mask
from ocrsite.ml.robustness.results import Contest, Tally
from ocrsite.ml.statistics import holm, mcnemar, paired_mean_p_value


def top_answers(probabilities: Floats, count: int) -> Integers:
    """The `count` likeliest classes (N, count), best first."""
    if count == 1:
        return probabilities.argmax(axis=1, keepdims=True)
    return np.argsort(-probabilities, axis=1, kind="stable")[:, :count]


def aligned(truth: Integers, answers: Integers) -> Integers:
    """Answers (…, N, K) to at most two characters, each in the place of the one that it names."""
    crossed = (answers[..., ::-1] == truth).any(axis=-1, keepdims=True)
    return np.where(crossed, answers[..., ::-1], answers)


def is_right(truth: Integers, answers: Integers) -> Mask:
    """Whether answers (…, N, K) name all the characters (N, K) of each image, in any order."""
    return np.all(aligned(truth, answers) == truth, axis=-1)


def tally(labels: Integers, right: Mask, classes: int) -> Tally:
    def count(of: Integers) -> list[int]:
        return np.bincount(of, minlength=classes).tolist()

    return Tally(shown=count(labels), right=[count(labels[row]) for row in right])


def point_contest(right: Mask) -> Contest:
    """Compare the models' answers (M, N) at one point."""
    return _contest(right, right.mean(axis=1), lambda a, b: mcnemar(a, b).p_value)


def sweep_contest(times_right: Integers, points: int) -> Contest:
    """Compare how often (M, N) each model got each image right over a sweep.

    An image counts once, not once a severity: its copies are far from independent.
    """
    return _contest(times_right, times_right.mean(axis=1) / points, paired_mean_p_value)


def _contest(
    scores: NDArray[Any], accuracies: NDArray[np.float64], test: Callable[[Any, Any], float]
) -> Contest:
    # The leader is picked after looking, so the correction must cover every pair.
    pairs = list(combinations(range(len(scores)), 2))
    p_values = np.ones((len(scores), len(scores)))
    for (a, b), p in zip(pairs, holm([test(scores[a], scores[b]) for a, b in pairs]), strict=True):
        p_values[a, b] = p_values[b, a] = p
    leader = int(accuracies.argmax())
    return Contest(
        accuracies=accuracies.tolist(), leader=leader, p_values=p_values[leader].tolist()
    )
