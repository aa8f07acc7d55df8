"""The health check, on MNIST and on ten times as many images."""

import resource
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from benchmarks.harness import Result, in_small_process, real_data
from ocrsite.ml.arrays import Integers
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.health.findings import Fault, tally
from ocrsite.ml.readers import read_dataset

FLIPPED_SHARE = 0.02
PEER = "scikit-learn's logistic regression"
SHIFTS_PX = [*product((-1, 0, 1), repeat=2), (2, 0)]


def measure() -> Iterator[Result]:
    yield from accuracy()
    yield from growth()


def accuracy() -> Iterator[Result]:
    from ocrsite.ml.health.checkup import examine

    plates = read_dataset([real_data() / "plates-easypr.zip"]).dataset
    counts = tally(examine(plates), plates)
    yield Result("plates: extra copies", counts[Fault.COPIES], "images", at_least=2748)
    yield Result("plates: under two labels", counts[Fault.CONFLICTS], "images", at_least=4)

    for name in ("plates-gb.zip", "latin-cursive.zip"):
        data, flipped = with_flipped_labels(read_dataset([real_data() / name]).dataset)
        suspects = examine(data)[Fault.SUSPECTS].images
        ours, peer = (share_on_top(flipped, s) for s in (suspects, suspects_by_scikit_learn(data)))
        yield Result(f"flipped labels found, {name}", ours, "%", peer=f"{PEER}: {peer:.1f}%")

    digits, flipped = with_flipped_labels(mnist())
    started = time.perf_counter()
    suspects = examine(digits)[Fault.SUSPECTS].images
    ours_s = time.perf_counter() - started
    peer_suspects = suspects_by_scikit_learn(digits)
    peer_s = time.perf_counter() - started - ours_s
    ours, peer = (share_on_top(flipped, each) for each in (suspects, peer_suspects))
    yield Result("flipped labels found", ours, "%", at_least=90, peer=f"{PEER}: {peer:.1f}%")
    yield Result("all checks, 70,000", ours_s, "s", peer_s / 2, peer=f"{PEER}: {peer_s:.1f} s")


def growth() -> Iterator[Result]:
    (small_s, _), (large_s, peak_mb) = (in_small_process(timed_checkup, times) for times in (1, 10))
    yield Result("all checks, 700,000", large_s, "s", at_most=round(12 * small_s))
    yield Result("all checks, 700,000: peak memory", peak_mb, "MB", at_most=1500)


def mnist(times: int = 1) -> Dataset:
    """All of MNIST; each further time over, shifted by another pixel or two."""
    data = read_dataset([real_data() / "mnist"]).dataset
    if times == 1:
        return data
    images = np.empty((times, *data.images.shape), np.uint8)
    for copy, shift in zip(images, SHIFTS_PX, strict=False):
        copy[:] = np.roll(data.images, shift, axis=(1, 2))
    labels, split = np.tile(data.labels, times), np.tile(data.split, times)
    return Dataset(images.reshape(-1, *images.shape[2:]), labels, split, data.classes)


def with_flipped_labels(data: Dataset) -> tuple[Dataset, Integers]:
    rng = np.random.default_rng(1)
    classes = len(data.classes)
    flipped = rng.choice(len(data), round(FLIPPED_SHARE * len(data)), replace=False)
    labels = data.labels.copy()
    labels[flipped] = (labels[flipped] + rng.integers(1, classes, len(flipped))) % classes
    return replace(data, labels=labels), flipped


def share_on_top(flipped: Integers, suspects: Integers) -> float:
    """The percentage of the flipped that are among as many top suspects."""
    return 100 * float(np.isin(flipped, suspects[: len(flipped)]).mean())


def suspects_by_scikit_learn(data: Dataset) -> Integers:
    """The usual recipe: out-of-fold probabilities, ranked by that of the given label."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    pixels = data.images.reshape(len(data), -1) / np.float32(255)
    chances = cross_val_predict(LogisticRegression(), pixels, data.labels, method="predict_proba")
    return np.argsort(chances[np.arange(len(data)), data.labels])


def timed_checkup(times: int) -> tuple[float, float]:
    """Seconds, and the process's peak memory in MB, which includes the images."""
    from ocrsite.ml.health.checkup import examine

    data = mnist(times)
    started = time.perf_counter()
    examine(data)
    return time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
