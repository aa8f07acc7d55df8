"""The protocol's table: six recipes, trained on 500 of MNIST's images and on all 60,000."""

from collections.abc import Iterator
from statistics import mean

from benchmarks.harness import Result, real_data
from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.families import find_recipe
from ocrsite.ml.readers import read_dataset
from ocrsite.ml.robustness.measuring import protocol_accuracies
from ocrsite.ml.training import train

RECIPES = ("neocognitron", "neocognitron-classic", "cnn", "cnn-robust", "mlp", "knn")
SEEDS_BY_PER_CLASS = {50: 3, None: 1}


def measure() -> Iterator[Result]:
    mnist = read_dataset([real_data() / "mnist"]).dataset
    for per_class in SEEDS_BY_PER_CLASS:
        for recipe in RECIPES:
            yield from row(mnist, recipe, per_class)


def row(mnist: Dataset, recipe: str, per_class: int | None) -> Iterator[Result]:
    """A seed sets both the training and the distortions."""
    scored = []
    for seed in range(SEEDS_BY_PER_CLASS[per_class]):
        model = train(mnist, find_recipe(recipe), seed=seed, per_class=per_class)
        scored.append(protocol_accuracies(model, mnist, mnist.indices(Split.TEST), seed))
    for trial in scored[0]:
        name = f"{recipe}, {model.classifier.size.images:,} images: {trial}"
        yield Result(name, 100 * mean(each[trial] for each in scored), "%")
