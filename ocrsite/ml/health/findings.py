"""What a check-up finds, and the edit that puts each finding right."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ocrsite.ml.arrays import Integers, Mask
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.editing.edits import Edit

REMOVE = -1


class Fault(StrEnum):
    """The kinds of finding, those that spoil results most first."""

    STRADDLING = "straddling"
    CONFLICTS = "conflicts"
    SUSPECTS = "suspects"
    COPIES = "copies"
    LOOKALIKES = "lookalikes"
    BLANKS = "blanks"
    IMBALANCE = "imbalance"


@dataclass(frozen=True, eq=False)
class Finding:
    """Images in the order to show them, with those that belong together under one group number.

    `advice` is the label that each should have, or `REMOVE`. It is an image's own label where the
    image is only there for comparison.
    """

    images: Integers
    groups: Integers
    advice: Integers

    def __len__(self) -> int:
        return len(self.images)

    @property
    def group_count(self) -> int:
        return len(np.unique(self.groups))

    def at_fault(self, dataset: Dataset) -> Mask:
        """Which of `images` the fix changes."""
        return self.advice != dataset.labels[self.images]

    def fix(self, dataset: Dataset, among: Integers | None = None) -> Edit:
        """The edit that follows the advice, for all images or only those `among`."""
        chosen = self.at_fault(dataset)
        if among is not None:
            chosen &= np.isin(self.images, among)
        pairs = list(zip(self.images[chosen].tolist(), self.advice[chosen].tolist(), strict=True))
        return Edit(
            relabel={image: dataset.classes[label] for image, label in pairs if label != REMOVE},
            remove=frozenset(image for image, label in pairs if label == REMOVE),
        )


Findings = dict[Fault, Finding]


def tally(findings: Findings, dataset: Dataset) -> dict[str, int]:
    """How many there are of each fault that was found: of images to change, or else of groups."""
    return {
        fault: finding.group_count
        if fault in (Fault.CONFLICTS, Fault.IMBALANCE)
        else int(finding.at_fault(dataset).sum())
        for fault, finding in findings.items()
        if finding
    }


def as_arrays(findings: Findings) -> dict[str, Integers]:
    return {fault: np.stack([f.images, f.groups, f.advice]) for fault, f in findings.items()}


def from_arrays(arrays: Mapping[str, Integers]) -> Findings:
    return {fault: Finding(*arrays[fault]) for fault in Fault}
