"""Reading large datasets: by the command line, and from an upload to its preview."""

import json
import resource
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import httpx
import numpy as np

from benchmarks.harness import Result, in_small_process, ocrsite, real_data, seconds
from benchmarks.health import mnist
from ocrsite.ml.export import WRITERS
from ocrsite.ml.readers import read_dataset
from tests.ocrsite.ml.readers.files import idx
from tests.site import Site, wait_for

KAGGLE_ROWS = 42_000
REPEATS = 3


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cases = [
            ("all of MNIST", sorted((real_data() / "mnist").glob("*.gz")), 70_000, 3),
            ("zip of 13,163 files", [real_data() / "plates-easypr.zip"], 13_163, 2),
            ("CSV of 42,000 rows", [write_kaggle_csv(folder)], KAGGLE_ROWS, 2),
        ]
        for title, paths, images, most_s in cases:
            runs = [ocrsite("inspect", *paths, "--json") for _ in range(REPEATS)]
            assert json.loads(runs[0].output)["images"] == images
            whole_s = statistics.median(run.seconds for run in runs)
            yield Result(f"{title}: the whole of `ocrsite inspect`", whole_s, "s", most_s)
        with Site(folder / "home") as site:
            site.add_account("bench")
            client = site.client("bench")
            for title, paths, _, most_s in cases:
                times_s = [preview_s(client, paths) for _ in range(REPEATS)]
                yield Result(f"{title}: upload to preview", statistics.median(times_s), "s", most_s)
        yield from growth(folder)


def growth(folder: Path) -> Iterator[Result]:
    for layout in ("idx", "npz", "zip"):
        small_s, _ = in_small_process(timed_reading, write_mnist(folder, 1, layout))
        large_s, peak_mb = in_small_process(timed_reading, write_mnist(folder, 10, layout))
        title, peer = f"700,000 images, {layout}", f"70,000: {small_s:.2f} s"
        yield Result(title, large_s, "s", at_most=round(12 * small_s, 1), peer=peer)
        yield Result(f"{title}: peak memory", peak_mb, "MB", at_most=1500)


def preview_s(client: httpx.Client, paths: list[Path]) -> float:
    files = [("files", (path.name, path.read_bytes())) for path in paths]

    def upload_and_wait() -> None:
        url = client.post("/t/bench/datasets/upload/", files=files).headers["location"]
        wait_for(lambda: 'name="finish"' in client.get(url).text)

    return seconds(upload_and_wait)


def write_kaggle_csv(folder: Path) -> Path:
    data, path = mnist().take(np.arange(KAGGLE_ROWS)), folder / "train.csv"
    rows = np.column_stack([data.labels, data.images.reshape(KAGGLE_ROWS, -1)])
    header = ",".join(["label", *(f"pixel{number}" for number in range(784))])
    np.savetxt(path, rows, "%d", ",", header=header, comments="")
    return path


def write_mnist(folder: Path, times: int, layout: str) -> Path:
    data, target = mnist(times), folder / f"{layout}-{times}"
    target.mkdir()
    if layout == "idx":
        (target / "images").write_bytes(idx(data.images))
        (target / "labels").write_bytes(idx(data.labels))
    else:
        with (target / f"digits.{layout}").open("wb") as file:
            WRITERS[layout](data, file)
    return target


def timed_reading(path: Path) -> tuple[float, float]:
    """Seconds, and the process's peak memory in MB."""
    reading_s = seconds(lambda: read_dataset([path]).for_training())
    return reading_s, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
