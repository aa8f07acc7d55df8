"""The neocognitron on MNIST under its paper's protocol, and on two other datasets."""

from collections.abc import Iterator

from benchmarks.harness import Result, seconds
from benchmarks.recipes import dataset, ours, protocol_percents
from ocrsite.ml.dataset import Split
from ocrsite.ml.distortions import uniform, warp
from ocrsite.ml.families import find_recipe
from ocrsite.ml.tensors import to_pixels, to_tensor, to_unit
from ocrsite.ml.training import train

LEAST_PERCENT = {"clean": 97.5, "rotation": 96, "scale": 96, "noise": 95, "overlay": 40}
PAPER_PERCENT_BY_IMAGES = {100: 90, 200: 93, 300: 96, 400: 97}


def measure() -> Iterator[Result]:
    mnist = dataset("mnist")
    percents = protocol_percents("neocognitron", per_class=50)
    for trial, percent in percents.items():
        least = LEAST_PERCENT.get(trial, round(percents["clean"] - 1, 2))
        yield Result(f"500 images: {trial}", percent, "%", at_least=least)
    for images, least in PAPER_PERCENT_BY_IMAGES.items():
        outcome = ours("neocognitron", mnist, per_class=images // 10)
        yield Result(f"{images} images: clean", outcome.accuracy_percent, "%", at_least=least)
    yield from _speeds()

    full = ours("neocognitron", mnist, [0])
    yield Result("60,000 images: clean", full.accuracy_percent, "%", at_least=99.1)
    yield Result("60,000 images: training", full.fit_s, "s", at_most=180)
    paper = ours("neocognitron-paper", mnist, [0], per_class=50)
    yield Result("neocognitron-paper, 500 images: clean", paper.accuracy_percent, "%", at_least=90)
    for name in ("plates-easypr.zip", "latin-cursive.zip"):
        outcome, cnn = (ours(recipe, dataset(name), [0]) for recipe in ("neocognitron", "cnn"))
        yield Result(name, outcome.accuracy_percent, "%", peer=f"cnn {cnn.accuracy_percent:.1f}%")


def _speeds() -> Iterator[Result]:
    mnist = dataset("mnist")
    model = train(mnist, find_recipe("neocognitron"), per_class=50)
    yield Result("500 images: training", model.provenance.train_seconds, "s", at_most=3)
    upright = mnist.images[mnist.indices(Split.TEST)]
    floats = to_unit(to_tensor(upright))
    turned = to_pixels(warp(floats, angle_deg=uniform(floats, -70, 70)))
    for name, images in {"upright": upright, "turned": turned}.items():
        speed = len(images) / seconds(lambda images=images: model.probabilities(images))
        yield Result(f"reading {name} images", speed, "a second", at_least=1000)
