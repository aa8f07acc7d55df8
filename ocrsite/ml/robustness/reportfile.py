"""A report as one `.npz` file, written and read a point at a time so that memory stays flat."""

import zipfile
from functools import cached_property
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ocrsite.ml.arrays import Integers, Pixels
from ocrsite.ml.robustness.plan import Point, Sweep
from ocrsite.ml.robustness.results import Results

RESULTS = "results.json"


class ReportWriter:
    def __init__(self, file: IO[bytes]) -> None:
        self._zip = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)

    def add_answers(self, point: Point, answers: Integers) -> None:
        self._add(f"answers/{point.key}", answers.astype(np.min_scalar_type(answers.max())))

    def add_examples(self, sweep: Sweep, images: Pixels) -> None:
        self._add(f"examples/{sweep.name}", images)

    def finish(self, results: Results, test: Integers, sample: Integers) -> None:
        self._add("test", test)
        self._add("sample", sample)
        self._zip.writestr(RESULTS, results.model_dump_json())

    def close(self) -> None:
        self._zip.close()

    def _add(self, name: str, array: NDArray[Any]) -> None:
        with self._zip.open(f"{name}.npy", "w") as member:
            np.save(member, array)


class ReportFile:
    """Reads from `file`, which must stay open, only what is asked for."""

    def __init__(self, file: IO[bytes]) -> None:
        self._zip = zipfile.ZipFile(file)

    @cached_property
    def results(self) -> Results:
        return Results.model_validate_json(self._zip.read(RESULTS))

    @property
    def test(self) -> Integers:
        return self._read("test")

    @property
    def sample(self) -> Integers:
        return self._read("sample")

    def answers(self, point: Point) -> Integers:
        """Each model's answers (M, N, 1), or its top two (M, N, 2) where two are wanted."""
        return self._read(f"answers/{point.key}").astype(np.int64)

    def examples(self, sweep: Sweep) -> Pixels:
        """One image at each of the sweep's severities."""
        return self._read(f"examples/{sweep.name}")

    def _read(self, name: str) -> NDArray[Any]:
        with self._zip.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member)
