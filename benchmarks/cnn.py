"""The default convolutional network's error and time."""

from collections.abc import Iterator

from benchmarks.harness import Result
from benchmarks.recipes import dataset, ours

MOST_ERROR_PERCENT = {"mnist": 0.58, "plates-easypr.zip": 0.86}
MOST_S = {"mnist": 15}


def measure() -> Iterator[Result]:
    for name, most in MOST_ERROR_PERCENT.items():
        outcome = ours("cnn", dataset(name))
        yield Result(f"cnn on {name}: error", outcome.error_percent, "%", at_most=most)
        yield Result(f"cnn on {name}: training", outcome.fit_s, "s", MOST_S.get(name))
