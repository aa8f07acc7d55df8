"""From paths to a dataset, with an account of what was assumed and what was left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.errors import InputError
from ocrsite.ml.readers.assembly import assemble, with_own_split
from ocrsite.ml.readers.context import Context, Skipped
from ocrsite.ml.readers.findings import Finding
from ocrsite.ml.readers.formats import read_file
from ocrsite.ml.readers.listing import Bundle, listing
from ocrsite.ml.readers.options import ReadOptions
from ocrsite.ml.readers.selection import select


@dataclass(frozen=True, eq=False)
class Reading:
    """`chosen` and `choices` are as in `Context`."""

    dataset: Dataset
    brought_test_split: bool
    skipped: list[Skipped]
    assumptions: list[str]
    chosen: dict[str, str | int | bool]
    choices: dict[str, dict[str, str]]

    @property
    def is_all_test(self) -> bool:
        return bool(np.all(self.dataset.split == Split.TEST))

    def split_notes(self) -> list[str]:
        """What to know about the split that `for_training` gives."""
        notes = ["Every image is marked as a test image."] if self.is_all_test else []
        if self.is_all_test or not self.brought_test_split:
            notes.append("A fifth of each class is set aside for testing, copies together.")
        counts, classes = self.for_training().counts(), self.dataset.classes
        for side, lack in ((Split.TRAIN, "training images"), (Split.TEST, "test images")):
            if lacking := [classes[number] for number in np.flatnonzero(counts[:, side] == 0)]:
                more = f" and {len(lacking) - 10:,} more" if len(lacking) > 10 else ""
                notes.append(f"These classes have no {lack}: {', '.join(lacking[:10])}{more}.")
        return notes

    def require_two_classes(self) -> None:
        if len(self.dataset.classes) < 2:
            raise InputError(
                f"All the images are of one class, “{self.dataset.classes[0]}”. "
                f"A dataset needs at least two: put each class in a folder of its own."
            )

    def for_training(self) -> Dataset:
        """The dataset, split afresh if it is all test images; raise if it has only one class."""
        self.require_two_classes()
        return with_own_split(self.dataset) if self.is_all_test else self.dataset

    def for_scoring(self) -> Dataset:
        """The test split if the data brought one, otherwise every image; all marked as test."""
        scored = self.dataset
        if self.brought_test_split:
            scored = scored.take(scored.indices(Split.TEST))
        return replace(scored, split=np.full(len(scored), Split.TEST, np.uint8))


def read_dataset(
    source: Sequence[Path] | Bundle,
    options: ReadOptions | None = None,
    report: Callable[[float], None] = lambda fraction: None,
) -> Reading:
    """Read files, folders and archives in their clearly best reading.

    Raise `AmbiguityError` if there is none, and `InputError` if they hold no labelled image.
    """
    context = Context(options or ReadOptions(), report)
    findings: list[Finding] = []
    with listing(source, context) as files:
        context.total_bytes += sum(file.size for file in files)
        for file in files:
            with context.skipping(file.name):
                findings += read_file(file, context)
        selection = select(findings, context)
    dataset, brought_test_split = assemble(selection, context)
    return Reading(
        dataset,
        brought_test_split,
        context.skipped,
        context.assumptions,
        context.chosen,
        context.choices,
    )
