"""The 13 rows of the thesis's table, with its settings, once each."""

from collections.abc import Iterator

from benchmarks.harness import Result
from benchmarks.recipes import dataset, ours
from ocrsite.ml.families import RECIPES


def measure() -> Iterator[Result]:
    on_plates = [name for name in RECIPES if name.startswith("thesis-plates")]
    on_mnist = [name for name in RECIPES if name.startswith("thesis") and name not in on_plates]
    for title, data, recipes in [
        ("MNIST", dataset("mnist"), on_mnist),
        ("plates", dataset("plates-easypr.zip", size=16), ["thesis-logistic", *on_plates]),
    ]:
        for recipe in recipes:
            outcome = ours(recipe, data, [0])
            yield Result(f"{recipe} on {title}: error", outcome.error_percent, "%")
            yield Result(f"{recipe} on {title}: training", outcome.fit_s, "s")
