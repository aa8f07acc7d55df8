"""ocrsite's own exports, which come back as they left: same pixels, order, classes and split."""

from collections.abc import Sequence

import numpy as np

from ocrsite.ml.dataset import Split
from ocrsite.ml.readers.context import Context
from ocrsite.ml.readers.files import File
from ocrsite.ml.readers.findings import Array, Manifest, Part
from ocrsite.ml.readers.fitting import fit_files
from ocrsite.ml.readers.image_files import splits_of_paths

_ARRAYS = ("images", "labels", "split", "classes")


def from_arrays(arrays: Sequence[Array]) -> tuple[Part, list[str]] | None:
    """The images and the classes, if these are the arrays of one exported .npz and no others."""
    by_name = {array.name.rpartition("/")[2]: array.values for array in arrays}
    if len(arrays) != len(_ARRAYS) or by_name.keys() != set(_ARRAYS):
        return None
    images, labels, split, classes = (by_name[name] for name in _ARRAYS)
    is_ours = (
        images.dtype == split.dtype == np.uint8
        and (labels.dtype.kind, classes.dtype.kind) == ("i", "U")
        and (images.ndim, classes.ndim) == (3, 1)
        and labels.shape == split.shape == images.shape[:1]
        and images.size > 0
        and 0 <= labels.min() <= labels.max() < len(classes)
        and split.max() <= Split.TEST
    )
    if not is_ours:
        return None
    name = arrays[0].name.rpartition("/")[0]
    names = classes.astype(object)
    return Part(name, images, names[labels], split.astype(np.int8), is_fitted=True), list(names)


def from_folders(
    manifest: Manifest, files: Sequence[File], context: Context
) -> tuple[Part, list[str]] | None:
    """The images and the classes of an exported zip, in which files may have been moved by hand."""
    folder = manifest.name.removesuffix("ocrsite.json")
    if not files or not all(file.name.startswith(folder) for file in files):
        return None
    ordered = sorted(files, key=lambda file: file.basename)
    paths = [f"/{file.name.removeprefix(folder)}" for file in ordered]
    images, is_read = fit_files(ordered, context, as_they_are=True)
    folders = [path.split("/")[-2] if path.count("/") > 2 else "" for path in paths]
    labels = np.array([manifest.classes.get(name, name) for name in folders], object)
    # The class is the innermost folder, even if it is called `test`.
    split = splits_of_paths([path.rpartition("/")[0] for path in paths])
    part = Part(folder, images, labels, split, is_fitted=True)
    return part.only(is_read), list(manifest.classes.values())
