"""Training recipes and their peers on real data, for the benchmarks of the families."""

import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from benchmarks.harness import Result, real_data
from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.evaluation import evaluate
from ocrsite.ml.families import find_recipe
from ocrsite.ml.readers import ReadOptions, read_dataset
from ocrsite.ml.robustness.measuring import protocol_accuracies
from ocrsite.ml.training import train


@dataclass(frozen=True)
class Outcome:
    error_percent: float
    fit_s: float
    predict_s: float

    @property
    def accuracy_percent(self) -> float:
        return 100 - self.error_percent

    @property
    def total_s(self) -> float:
        return self.fit_s + self.predict_s


@cache
def dataset(name: str, size: int | None = None) -> Dataset:
    return read_dataset([real_data() / name], ReadOptions(size=size)).for_training()


def ours(
    recipe: str,
    data: Dataset,
    seeds: Sequence[int] = range(3),
    per_class: int | None = None,
    **settings: Any,
) -> Outcome:
    """The mean over the seeds, on the test split."""
    outcomes = []
    for seed in seeds:
        chosen = find_recipe(recipe).with_settings(settings)
        model = train(data, chosen, seed=seed, per_class=per_class)
        result = evaluate(model, data, data.indices(Split.TEST))
        predict_s = len(result.scores.labels) / result.images_per_s
        outcomes.append(
            (100 * (1 - result.scores.accuracy), model.provenance.train_seconds, predict_s)
        )
    return Outcome(*map(statistics.mean, zip(*outcomes, strict=True)))


def protocol_percents(recipe: str, per_class: int | None, seeds: int = 3) -> dict[str, float]:
    """The mean accuracy on MNIST in each trial. A seed sets the training and the distortions."""
    mnist, scored = dataset("mnist"), []
    for seed in range(seeds):
        model = train(mnist, find_recipe(recipe), seed=seed, per_class=per_class)
        scored.append(protocol_accuracies(model, mnist, mnist.indices(Split.TEST), seed))
    return {trial: 100 * statistics.mean(each[trial] for each in scored) for trial in scored[0]}


def scikit_learns(estimator: Any, data: Dataset) -> Outcome:
    """An estimator on the pixels, as float32 in [0, 1]."""
    rows = data.images.reshape(len(data), -1) / np.float32(255)
    is_test = data.split == Split.TEST
    training, test = rows[~is_test], rows[is_test]
    started = time.perf_counter()
    estimator.fit(training, data.labels[~is_test])
    fitted = time.perf_counter()
    error = 1 - estimator.score(test, data.labels[is_test])
    return Outcome(100 * error, fitted - started, time.perf_counter() - fitted)


def side_by_side(name: str, our: Outcome, peer: Outcome) -> list[Result]:
    times = f"{peer.total_s:.2f} s against our {our.total_s:.2f} s"
    return [
        Result(f"{name}: fit and predict", peer.total_s / our.total_s, "×", at_least=2, peer=times),
        Result(f"{name}: error", our.error_percent, "%", at_most=round(peer.error_percent, 2)),
    ]
