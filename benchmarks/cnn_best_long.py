"""The recipes that train for minutes, once each on MNIST through the command line."""

import json
import tempfile
from collections.abc import Iterator

from benchmarks.harness import Result, ocrsite, real_data

MOST_ERROR_PERCENT_AND_MINUTES = {"cnn-best": (0.35, 10), "cnn-committee": (0.28, 40)}


def measure() -> Iterator[Result]:
    for recipe, (error, minutes) in MOST_ERROR_PERCENT_AND_MINUTES.items():
        with tempfile.TemporaryDirectory() as folder:
            options = ["--recipe", recipe, "--out", f"{folder}/model", "--json"]
            finished = ocrsite("train", real_data() / "mnist", *options)
        result = json.loads(finished.output)
        yield Result(f"{recipe}: error", 100 * (1 - result["accuracy"]), "%", at_most=error)
        yield Result(f"{recipe}: training", result["train_seconds"] / 60, "min", at_most=minutes)
        yield Result(f"{recipe}: peak memory", finished.peak_mb, "MB", at_most=2000)
