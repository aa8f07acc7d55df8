"""Images as the gallery shows them."""

from dataclasses import dataclass

import numpy as np

from ocrsite.ml.arrays import Integers, Pixels
from ocrsite.ml.dataset import Dataset, Split
from ocrsite.ml.editing.edits import Edit
from ocrsite.ml.health.findings import Finding


@dataclass(frozen=True, eq=False)
class Tile:
    """`new_name` and `is_removed` come from the draft; `advice` and `is_surplus` from a finding."""

    index: int
    pixels: Pixels
    name: str
    split: str
    new_name: str
    is_removed: bool
    advice: str
    is_surplus: bool
    group: int


def tiles(data: Dataset, images: Integers, draft: Edit, finding: Finding | None) -> list[Tile]:
    fix, groups = Edit(), {}
    if finding is not None:
        fix = finding.fix(data, among=images)
        shown = np.isin(finding.images, images)
        groups = dict(zip(finding.images[shown].tolist(), finding.groups[shown], strict=True))

    def tile(index: int) -> Tile:
        name = data.classes[data.labels[index]]
        new_name = draft.relabel.get(index, draft.new_name(name))
        return Tile(
            index=index,
            pixels=data.images[index],
            name=name,
            split=Split(data.split[index]).name.lower(),
            new_name="" if new_name == name else new_name,
            is_removed=index in draft.remove,
            advice=fix.relabel.get(index, ""),
            is_surplus=index in fix.remove,
            group=groups.get(index, 0),
        )

    return [tile(index) for index in images.tolist()]
