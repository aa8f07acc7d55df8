"""The protocol's table: six recipes, trained on 500 of MNIST's images and on all 60,000."""

from collections.abc import Iterator

from benchmarks.harness import Result
from benchmarks.recipes import protocol_percents

RECIPES = ("neocognitron", "neocognitron-classic", "cnn", "cnn-robust", "mlp", "knn")


def measure() -> Iterator[Result]:
    for per_class, images, seeds in [(50, "500", 3), (None, "60,000", 1)]:
        for recipe in RECIPES:
            for trial, percent in protocol_percents(recipe, per_class, seeds).items():
                yield Result(f"{recipe}, {images} images: {trial}", percent, "%")
