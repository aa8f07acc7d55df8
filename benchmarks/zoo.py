"""Every family's training and prediction on MNIST, on a GPU where there is one."""

from collections.abc import Iterator

from benchmarks.harness import Result
from benchmarks.recipes import dataset, ours
from ocrsite.ml.families import FAMILIES


def measure() -> Iterator[Result]:
    mnist = dataset("mnist")
    for family in FAMILIES:
        small, full = (ours(family, mnist, [0], per_class) for per_class in (50, None))
        for images, outcome in {"500": small, "60,000": full}.items():
            name = f"{family}, {images} images"
            yield Result(f"{name}: error", outcome.error_percent, "%")
            yield Result(f"{name}: training", outcome.fit_s, "s")
        yield Result(f"{family}: reading 10,000 images", full.predict_s, "s")
