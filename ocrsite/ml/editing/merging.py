"""Carrying an edit over another that was saved first, so that neither is lost."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ocrsite.ml.dataset import Dataset
from ocrsite.ml.editing.edits import Edit


@dataclass(frozen=True)
class Rebased:
    """`overruled` counts the images and classes that both edits changed, in different ways."""

    edit: Edit
    overruled: int


def rebase(edit: Edit, saved: Edit, base: Dataset) -> Rebased:
    """`edit` as it applies after `saved`, where both were made for `base`.

    Where they disagree `edit` wins, except that an image that `saved` removed stays removed.
    """
    renames = {old: new for old, new in edit.rename.items() if old in base.classes and old != new}

    def current(name: str) -> str:
        meant_the_class = name in base.classes and name not in renames
        return saved.new_name(name) if meant_the_class else name

    rename: dict[str, str] = {}
    relabel: dict[int, str] = {}
    overruled = 0
    sharing_a_name = Counter(map(saved.new_name, base.classes))
    for old, new in renames.items():
        theirs, ours = saved.new_name(old), current(new)
        overruled += theirs not in (old, ours)
        if theirs == old or sharing_a_name[theirs] == 1:
            rename[theirs] = ours
        else:
            # The class has been merged into another, which must not follow it to its new name.
            members = np.flatnonzero(base.labels == base.classes.index(old)).tolist()
            relabel |= {image: ours for image in members if image not in saved.relabel}

    for image, name in edit.relabel.items():
        relabel[image] = ours = current(name)
        theirs = saved.relabel.get(image, ours)
        overruled += image not in edit.remove and (image in saved.remove or theirs != ours)
    overruled += len(edit.remove.intersection(saved.relabel) - saved.remove)

    gone = saved.removed(len(base))
    position = np.cumsum(~gone) - 1
    moved = Edit(
        rename=rename,
        relabel={int(position[i]): name for i, name in relabel.items() if not gone[i]},
        remove=frozenset(int(position[i]) for i in edit.remove - saved.remove),
    )
    return Rebased(moved, overruled)
