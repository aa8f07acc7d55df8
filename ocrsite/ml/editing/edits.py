"""Relabelling and removing images, and renaming and merging classes."""

from dataclasses import replace
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, BaseModel, NonNegativeInt

from ocrsite.ml.arrays import Mask
from ocrsite.ml.dataset import Dataset
from ocrsite.ml.errors import InputError
from ocrsite.ml.evaluation import match_classes
from ocrsite.ml.readers.class_names import in_class_order, tidy_name


@lru_cache(maxsize=1024)
def class_name(typed: str) -> str:
    """The name as an import would keep it."""
    if not (name := tidy_name(typed)):
        raise InputError("A class needs a name.")
    return name


ClassName = Annotated[str, AfterValidator(class_name)]


class Edit(BaseModel, frozen=True):
    """Changes to one dataset, whose images it refers to by position.

    `rename` maps the dataset's class names to new ones, and classes that end up with one name are
    merged. The names in `relabel` are the new ones.
    """

    rename: dict[str, ClassName] = {}
    relabel: dict[NonNegativeInt, ClassName] = {}
    remove: frozenset[NonNegativeInt] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.rename or self.relabel or self.remove)

    def new_name(self, name: str) -> str:
        return self.rename.get(name, name)

    def then(self, later: Edit) -> Edit:
        """Both edits as one. `later` uses the same positions, but the names that this one gives.

        Relabelling an image that this one removes brings it back.
        """
        relabel = self.relabel
        if later.rename:
            relabel = {image: later.new_name(name) for image, name in relabel.items()}
        # Both are valid, and checking again at each of a draft's steps would take quadratic time.
        return Edit.model_construct(
            rename=later.rename | {old: later.new_name(new) for old, new in self.rename.items()},
            relabel=relabel | later.relabel,
            remove=self.remove.difference(later.relabel) | later.remove,
        )

    def removed(self, count: int) -> Mask:
        """Which of a dataset's `count` images go."""
        mask = np.zeros(count, bool)
        mask[list(self.remove)] = True
        return mask


def relabelled(dataset: Dataset, edit: Edit) -> Dataset:
    """The dataset under the edit's names and labels, with every image still in its place."""
    if max([*edit.relabel, *edit.remove], default=-1) >= len(dataset):
        raise InputError(f"This dataset has only {len(dataset):,} images.")
    renamed = [edit.new_name(name) for name in dataset.classes]
    classes = tuple(in_class_order({*renamed, *edit.relabel.values()}))
    labels = match_classes(renamed, classes)[dataset.labels]
    labels[list(edit.relabel)] = match_classes(list(edit.relabel.values()), classes)
    return replace(dataset, labels=labels, classes=classes)


def edited(dataset: Dataset, edit: Edit) -> Dataset:
    """The next dataset. Images keep their order and side, and a class left empty is dropped.

    Unless images are removed, it shares its pixels with `dataset`.
    """
    result = relabelled(dataset, edit)
    if edit.remove:
        result = result.take(np.flatnonzero(~edit.removed(len(dataset))))
    if not len(result):
        raise InputError("This would remove every image. Delete the dataset instead.")
    present, labels = np.unique(result.labels, return_inverse=True)
    return replace(result, labels=labels, classes=tuple(result.classes[i] for i in present))
