"""Saying what an edit does."""

from collections import Counter

from ocrsite.ml.dataset import Dataset
from ocrsite.ml.editing.edits import Edit

MOST_NAMED_CLASSES = 4


def describe(edit: Edit, dataset: Dataset) -> str:
    """One sentence, or nothing if the edit would leave the dataset as it is."""
    new_names = [edit.new_name(name) for name in dataset.classes]
    labels = dataset.labels[list(edit.relabel)].tolist()
    relabelled = sum(
        name != new_names[label] and image not in edit.remove
        for (image, name), label in zip(edit.relabel.items(), labels, strict=True)
    )
    uses = Counter(new_names)
    class_changes = [
        f"merged “{old}” into “{new}”" if uses[new] > 1 else f"renamed “{old}” to “{new}”"
        for old, new in zip(dataset.classes, new_names, strict=True)
        if old != new
    ]
    if len(class_changes) > MOST_NAMED_CLASSES:
        class_changes = [f"renamed or merged {len(class_changes):,} classes"]
    counts = {"relabelled": relabelled, "removed": len(edit.remove)}
    image_changes = [f"{verb} {counted(n, 'image')}" for verb, n in counts.items() if n]
    text = ", ".join(image_changes + class_changes)
    return text and f"{text[0].upper()}{text[1:]}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
