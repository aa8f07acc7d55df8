"""The health check and the gallery, on MNIST and on ten times as many images."""

import resource
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.harness import Result, median_s, real_data
from ocrsite.ml.arrays import Integers
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.health.findings import Fault, tally
from ocrsite.ml.readers import read_dataset
from tests.site import Site

FLIPPED_SHARE = 0.02
SHIFTS_PX = [*product((-1, 0, 1), repeat=2), (2, 0)]
ADD_VERSION = """
from django.db import transaction
from apps.datasets.models import TeamDataset
from apps.datasets.versions import version_add, version_store
from apps.teams.models import Team
from benchmarks.health import mnist
dataset = TeamDataset.objects.create(team=Team.objects.get(slug="bench"), name="{times}")
version = version_store(mnist({times}))
with transaction.atomic():
    version_add(version=version, dataset=dataset, user=None).checkup.job.delete()
print(version.get_absolute_url())
"""


def measure() -> Iterator[Result]:
    yield from accuracy()
    yield from growth()
    yield from gallery()


def accuracy() -> Iterator[Result]:
    from ocrsite.ml.health.checkup import examine

    plates = read_dataset([real_data() / "plates-easypr.zip"]).dataset
    counts = tally(examine(plates), plates)
    yield Result("plates: extra copies", counts[Fault.COPIES], "images", at_least=2748)
    yield Result("plates: under two labels", counts[Fault.CONFLICTS], "images", at_least=4)

    digits, flipped = with_flipped_labels(mnist())
    started = time.perf_counter()
    suspects = examine(digits)[Fault.SUSPECTS].images
    ours_s = time.perf_counter() - started
    peer_suspects = suspects_by_scikit_learn(digits)
    peer_s = time.perf_counter() - started - ours_s
    ours, peer = (np.isin(flipped, s[: len(flipped)]).mean() for s in (suspects, peer_suspects))
    name = "scikit-learn's logistic regression"
    yield Result("flipped labels found", 100 * ours, "%", at_least=90, peer=f"{name}: {peer:.1%}")
    yield Result(
        "all checks, 70,000", ours_s, "s", at_most=peer_s / 2, peer=f"{name}: {peer_s:.1f} s"
    )


def growth() -> Iterator[Result]:
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh_process:
        (small_s, _), (large_s, peak_mb) = fresh_process.map(timed_checkup, (1, 10))
    yield Result("all checks, 700,000", large_s, "s", at_most=round(12 * small_s))
    yield Result("all checks, 700,000: peak memory", peak_mb, "MB", at_most=1500)


def gallery() -> Iterator[Result]:
    root = str(Path(__file__).parents[1])
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder, "home"), PYTHONPATH=root) as site,
    ):
        site.add_account("bench")
        client = site.client("bench")
        for times in (1, 10):
            url = site.shell(ADD_VERSION.format(times=times))
            slowest_s = max(
                median_s(lambda address=url + query: client.get(address).raise_for_status(), 9)
                for query in ("", "?page=400", "?label=7&split=test&page=5")
            )
            yield Result(f"gallery page, {70_000 * times:,}", 1000 * slowest_s, "ms", at_most=100)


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
