"""Writing a dataset as a file that other tools can read, and that imports back identically."""

import json
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Sequence
from typing import IO

import cv2
import numpy as np

from ocrsite.ml.dataset import Dataset, Split

SPLIT_FOLDERS = {Split.TRAIN: "train", Split.VALIDATION: "val", Split.TEST: "test"}
MOST_FOLDER_CHARACTERS = 40
RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def write_npz(dataset: Dataset, file: IO[bytes]) -> None:
    """The arrays `images`, `labels`, `split` and `classes`, none of them pickled."""
    arrays: dict[str, np.ndarray] = {
        "images": dataset.images,
        "labels": dataset.labels,
        "split": dataset.split,
        "classes": np.array(dataset.classes),
    }
    # `savez_compressed` has no setting for speed, and its own level is five times slower.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                np.save(entry, array, allow_pickle=False)


def write_zip(dataset: Dataset, file: IO[bytes]) -> None:
    """`train/7/00123.png` and so on, with the folders' exact class names in `ocrsite.json`."""
    folders = folder_names(dataset.classes)
    manifest = {"ocrsite": 1, "classes": dataset.classes, "folders": folders}
    digits = len(str(len(dataset)))
    places = zip(dataset.images, dataset.split.tolist(), dataset.labels.tolist(), strict=True)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("ocrsite.json", json.dumps(manifest, ensure_ascii=False, indent=2))
        for index, (image, side, label) in enumerate(places):
            name = f"{SPLIT_FOLDERS[side]}/{folders[label]}/{index:0{digits}}.png"
            archive.writestr(name, cv2.imencode(".png", image)[1].tobytes())


WRITERS: dict[str, Callable[[Dataset, IO[bytes]], None]] = {"zip": write_zip, "npz": write_npz}


def folder_names(classes: Sequence[str]) -> list[str]:
    """Names that stay distinct and legal on Linux, macOS and Windows: `a` and `A` get a number."""
    folded = [unicodedata.normalize("NFKD", name.upper().casefold()) for name in classes]
    uses = Counter(folded)
    folders = []
    for index, (name, key) in enumerate(zip(classes, folded, strict=True)):
        readable = re.sub(r"\W", "", name)[:MOST_FOLDER_CHARACTERS]
        is_safe = name == readable and name.isalnum() and not RESERVED_ON_WINDOWS.fullmatch(key)
        folders.append(name if is_safe and uses[key] == 1 else f"{readable or 'class'}_{index}")
    return folders
