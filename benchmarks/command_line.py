"""Each command from start to exit, on a usual dataset and on one ten times its size."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Result, ocrsite
from benchmarks.recipes import dataset
from ocrsite.ml.dataset import Split

SHIFTS = [(down, right) for down in (0, 1) for right in range(-2, 3)]


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        data, model = Path(folder, "digits.npz"), Path(folder, "model.safetensors")
        commands = {
            "inspect": [data],
            "train": [data, "--recipe", "cnn-fast", "--out", model],
            "evaluate": [model, data],
            "robustness": [model, data],
        }
        for shifts in ([(0, 0)], SHIFTS):
            images = _save_shifted_mnist(data, shifts)
            for command, arguments in commands.items():
                done = ocrsite(command, *arguments, "--json")
                name = f"{command}, {images:,} images ({done.peak_mb:,.0f} MB)"
                yield Result(name, done.seconds, "s")


def _save_shifted_mnist(path: Path, shifts: list[tuple[int, int]]) -> int:
    mnist, arrays = dataset("mnist"), {}
    for split in (Split.TRAIN, Split.TEST):
        part, name = mnist.take(mnist.indices(split)), split.name.lower()
        arrays[f"x_{name}"] = np.concatenate([np.roll(part.images, by, (1, 2)) for by in shifts])
        arrays[f"y_{name}"] = np.tile(part.labels, len(shifts))
    np.savez(path, **arrays)
    return len(mnist) * len(shifts)
